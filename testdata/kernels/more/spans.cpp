/* A byte cipher on spans that are passed by reference. */
#define ARRAYS(X) X(uint8_t, out) X(uint8_t, in) X(uint8_t, key)
#include "kernel.h"

template <class T> struct Span {
  T *__restrict data;
  size_t count;
  size_t size() const { return count; }
  T &operator[](size_t i) const { return data[i]; }
};

APART void mask(const Span<uint8_t> &out, Span<const uint8_t> in, Span<const uint8_t> key) {
  for (size_t i = 0; i < out.size(); i++)
    out[i] = (in[i] ^ key[0]) + key[1];
}

BEGIN
  mask({A(out), size_t(n)}, {A(in), size_t(n)}, {A(key), 2});
END
