/* What the flag matrix switches on with -D. */
#ifdef WARN
int warn(void) { int unused; return 0; }
#endif

#ifdef ERROR
int error(void) { return undeclared; }
#endif

#ifdef BAD_ASM
void bad(void) { __asm__("no_such_instruction"); }
#endif

#ifdef FRAME
void frame(void) { char buffer[4096]; keep(buffer); }
#endif

#ifdef STUBBORN
#if STUBBORN == 2
#pragma clang diagnostic ignored "-Wpass-failed"
#endif
void stubborn(int n) {
#pragma clang loop vectorize(enable)
    for (int i = 0; i < n; i++) keep(0);
}
#endif

#ifdef REMARK
__attribute__((noinline)) void clear(int *p, int n) {
	for (int i = 0; i < n; i++) p[i] = i;
}
#endif

#ifdef PARALLEL
void parallel(int *p) {
#pragma omp parallel for
    for (int i = 0; i < 100; i++) p[i] = i;
}
#endif

#ifdef MAIN
int main(void) { return 0; }
#endif
