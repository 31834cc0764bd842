/// \file
/// The two ways in which the library refuses work, and what their messages are made of.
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

/// An option that a message recommends or blames, by its name on the command line.
struct Option {
  std::string_view name;   ///< Without the leading dashes.
  std::string_view value;  ///< Empty if the message gives none.
  bool is_flag = false;    ///< Whether it takes no value.
};

/// An option for a message, as the program's front spells it: by default `--discount 0.99`.
std::string spelt_option(std::string_view name, std::string_view value = {});

/// The same for one that takes no value: by default `--normalize`.
std::string spelt_flag(std::string_view name);

/// Sets the spelling for every later message. A front calls it once, before any other work.
void spell_options_with(std::string (*spell)(const Option&));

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
