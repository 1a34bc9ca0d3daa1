extern "C" void check_c(int *a, int *b);
extern "C" void facts_were_not_used();

struct Pair {
    int *__restrict p;
    int *__restrict q;
};

__attribute__((noinline)) void check_cxx(Pair &pair) {
    *pair.p = 1;
    *pair.q = 2;
    if (*pair.p != 1) facts_were_not_used();
}

int main() {
    int *cells = new int[2];
    Pair pair = {cells, cells + 1};
    check_cxx(pair);
    check_c(cells + 1, cells);
    return cells[0] != 2;
}
