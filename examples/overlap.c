/* A filter that promises separate input and output, and a caller that runs it in place.
 * Clang ignores restrict on members, so nothing has shown the mistake so far.
 *
 *   fullrestrict cc -g -fsanitize=restrict overlap.c && ./a.out
 */
#include <stdio.h>

struct filter {
  const float *restrict in;
  float *restrict out;
};

void smooth(struct filter f, int n) {
  for (int i = 1; i < n - 1; i++) {
    float sum = f.in[i - 1] + f.in[i] + f.in[i + 1];
    f.out[i] = sum / 3;
  }
}

int main(void) {
  float samples[8] = {0, 0, 0, 9, 0, 0, 0, 0};
  smooth((struct filter){.in = samples, .out = samples}, 8);
  printf("%g\n", samples[3]);
}
