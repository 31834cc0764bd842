/// \file
/// The two ways in which the library refuses work.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace exactmdp {

/// The input is wrong. The message names the place and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The input is sound, but the work on it reached a stated limit.
class LimitError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A user's text for a message: in quotes, cut if it is long, with control characters escaped.
std::string quote(std::string_view text);

/// Returns `read()`. An InputError from it gets `context()` and a colon before its message.
template <class Read, class Context>
decltype(auto) with_context(const Context& context, const Read& read) {
  try {
    return read();
  } catch (InputError& error) {
    // Assigning keeps the type of a derived error.
    error = InputError(std::string(context()) + ": " + error.what());
    throw;
  }
}

}  // namespace exactmdp
