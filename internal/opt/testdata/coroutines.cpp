// Coroutines, exceptions and virtual calls. It declares the little of the library
// that these need, so that it compiles at once and for any target.
namespace std {
template <class Result, class...> struct coroutine_traits { using promise_type = typename Result::promise_type; };
template <class Promise = void> struct coroutine_handle {
  void *frame;
  static coroutine_handle from_address(void *frame) noexcept { return {frame}; }
  void *address() const noexcept { return frame; }
  template <class Other> operator coroutine_handle<Other>() const noexcept { return {frame}; }
};
} // namespace std

struct Pause {
  bool await_ready() noexcept { return false; }
  void await_suspend(std::coroutine_handle<>) noexcept {}
  void await_resume() noexcept {}
};

struct Numbers {
  struct promise_type {
    int value;
    Numbers get_return_object() { return {__builtin_coro_promise(this, alignof(promise_type), true), this}; }
    Pause initial_suspend() { return {}; }
    Pause final_suspend() noexcept { return {}; }
    Pause yield_value(int next) { return value = next, Pause{}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  void *frame;
  promise_type *promise;
  ~Numbers() { __builtin_coro_destroy(frame); }
  bool next() { return __builtin_coro_resume(frame), !__builtin_coro_done(frame); }
};

struct Source {
  virtual ~Source();
  virtual int read() = 0;
};
struct Counter : virtual Source {
  int n = 0;
  int read() override { return n < 9 ? n++ : throw n; }
};

Numbers drain(Source &source, int (Source::*read)()) {
  try {
    for (;;) co_yield (source.*read)();
  } catch (int) {
  }
}

int sum() noexcept {
  static Counter counter;
  int total = 0;
  for (Numbers numbers = drain(counter, &Source::read); numbers.next();) total += numbers.promise->value;
  return total;
}
