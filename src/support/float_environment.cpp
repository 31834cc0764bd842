#include "exactmdp/support/detail/float_environment.hpp"

#ifdef __SSE2_MATH__
#include <xmmintrin.h>
#endif

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__
#error "exactmdp's bounds need IEEE arithmetic, so its own files cannot be built with -ffast-math."
#endif

namespace exactmdp {
namespace {

/// Saving the whole environment takes as long as printing a number, and seldom is needed.
bool is_surely_default() {
#ifdef __SSE2_MATH__
  return (_mm_getcsr() & ~_MM_EXCEPT_MASK) == _MM_MASK_MASK && std::fegetround() == FE_TONEAREST;
#else
  return false;
#endif
}

}  // namespace

DefaultFloatEnvironment::DefaultFloatEnvironment() : was_changed_(!is_surely_default()) {
  if (!was_changed_) return;
  std::fegetenv(&callers_);
  std::fesetenv(FE_DFL_ENV);
}

DefaultFloatEnvironment::~DefaultFloatEnvironment() {
  if (was_changed_) std::fesetenv(&callers_);
}

}  // namespace exactmdp
