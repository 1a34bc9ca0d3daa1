#include <stddef.h>

struct pair {
    float *__restrict out;
    const float *__restrict in;
    int n;
};

#ifdef __cplusplus
extern "C" {
#endif
void keep(char *buffer);
#ifdef __cplusplus
}
#endif
