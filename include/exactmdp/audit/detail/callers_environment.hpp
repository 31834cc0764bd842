/// \file
/// The floating-point environment of the code under test.
#pragma once

#include <cfenv>

namespace exactmdp {

/// Remembers the floating-point environment in which it was made, and restores it at its end. Make
/// it before the DefaultFloatEnvironment of our own work.
class CallersEnvironment {
 public:
  CallersEnvironment() { std::fegetenv(&saved_); }
  ~CallersEnvironment() { std::fesetenv(&saved_); }

  /// Calls the caller's own code in that environment, and undoes whatever the code changes in it.
  auto run(const auto& code) const {
    const CallersEnvironment ours;
    std::fesetenv(&saved_);
    return code();
  }

 private:
  std::fenv_t saved_{};
};

}  // namespace exactmdp
