/* This project links only if the compiler uses restrict on locals. */
void facts_were_not_used(void);

void check_c(int *a, int *b) {
    int *restrict p = a;
    int *restrict q = b;
    *p = 1;
    *q = 2;
    if (*p != 1) facts_were_not_used();
}
