struct rows {
    int *restrict out;
    const int *restrict in;
};

__attribute__((noinline)) void stop(int value) { __asm__ volatile("" : : "r"(value)); }

static inline void scale(struct rows rows, int factor) {
    int product = *rows.in * factor;
    *rows.out = product;
    int again = *rows.in;
    stop(again);
    *rows.out += product + again * factor;
}

__attribute__((noinline)) int outer(int *a, int *b, int factor) {
    int *restrict target = a;
    const int *restrict source = b;
    struct rows rows = {target, source};
    scale(rows, factor);
    return *target + *source;
}

int main(int argc, char **argv) {
    int a = 0, b = 6 + argc;
    return outer(&a, &b, 2 + argc) != 70;
}
