/// \file
/// The floating-point environment that every bound on rounding assumes.
#pragma once

#include <cfenv>

namespace exactmdp {

/// While it lives, this thread rounds to nearest, keeps subnormal numbers and traps nothing.
/// Each entry to the library holds one, since any code in the process may have changed that:
/// loading a library that was linked with `-ffast-math` turns on flush-to-zero.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment();
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;
  ~DefaultFloatEnvironment();

 private:
  std::fenv_t callers_{};
  bool was_changed_;
};

}  // namespace exactmdp
