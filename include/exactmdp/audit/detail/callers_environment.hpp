/// \file
/// The floating-point environment of the code under test.
#pragma once

#include <cfenv>

namespace exactmdp {

/// Remembers the floating-point environment in which it was made. Make it before the
/// DefaultFloatEnvironment of our own work.
class CallersEnvironment {
 public:
  /// Calls the caller's own code in that environment, and undoes whatever the code changes in it.
  auto run(const auto& code) const {
    const Saved ours;
    std::fesetenv(&callers_);
    return code();
  }

 private:
  static std::fenv_t current() {
    std::fenv_t environment;
    std::fegetenv(&environment);
    return environment;
  }

  struct Saved {
    std::fenv_t environment = current();
    ~Saved() { std::fesetenv(&environment); }
  };

  std::fenv_t callers_ = current();
};

}  // namespace exactmdp
