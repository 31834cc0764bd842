#include "cli/arguments.hpp"

#include <algorithm>
#include <charconv>
#include <iostream>

#include <CLI/CLI.hpp>

#include "exactmdp/errors.hpp"

namespace exactmdp::cli {

void Arguments::positional(const std::string& name, std::string& value, const std::string& help) {
  app_.add_option(name, value, help)->type_name("")->required();
}

void Arguments::flag(const std::string& name, bool& value, const std::string& help) {
  app_.add_flag(name, value, help);
}

void Arguments::option(const std::string& name, const std::string& placeholder,
                       std::optional<std::string>& value, const std::string& help) {
  option(name, placeholder, [&value](const std::string& text) { value = text; }, help);
}

void Arguments::option(const std::string& name, const std::string& placeholder, const Reader& read,
                       const std::string& help) {
  app_.add_option_function<std::string>(name, read, help)->type_name(placeholder);
}

// Bound to a vector, CLI11 would split a value such as "[0,1]" into a list.
void Arguments::repeated(const std::string& name, const std::string& placeholder,
                         std::vector<std::string>& values, const std::string& help) {
  const auto keep = [&values](const CLI::results_t& given) {
    values = given;
    return true;
  };
  app_.add_option(name, keep, help)->type_name(placeholder)->take_all();
}

void Arguments::choice(const std::string& name, const std::vector<std::string>& words,
                       std::optional<std::string>& value, const std::string& help) {
  option(name, "", value, help);
  app_.get_option(name)->check(CLI::IsMember(words));
}

// CLI11's own reading of integers takes 010 for 8.
void Arguments::count(const std::string& name, std::optional<std::uint64_t>& value,
                      const std::string& help, std::uint64_t least, std::uint64_t most) {
  const auto read = [=, &value](const std::string& text) {
    const char* const last = text.data() + text.size();
    const auto [end, status] = std::from_chars(text.data(), last, value.emplace());
    if (status != std::errc{} || end != last || *value < least || *value > most) {
      throw InputError(name + " takes a whole number from " + std::to_string(least) +
                       (most == UINT64_MAX ? " up" : " to " + std::to_string(most)) + ", not " +
                       quote(text));
    }
  };
  option(name, "N", read, help);
}

// As a positional argument, CLI11 would split a word such as "[0,1]".
void Arguments::rest(std::vector<std::string>& words, const std::string& help) {
  rest_ = &words;
  app_.footer(help);
}

void Arguments::ignore_all(const std::string& help) {
  static std::vector<std::string> unread;
  app_.allow_extras();
  rest(unread, help);
}

void Arguments::parse() {
  const auto end =
      rest_ != nullptr ? std::ranges::find(words_, std::string_view("--")) : words_.end();
  if (end != words_.end()) rest_->assign(end + 1, words_.end());
  app_.get_parent()->parse(static_cast<int>(end - words_.begin()), words_.data());
}

Exit run_command_line(std::span<const Command> commands, std::span<const char* const> words) {
  CLI::App app("Exact answers for finite Markov decision processes, and verdicts on other solvers.",
               "exactmdp");
  app.set_version_flag("--version", "exactmdp " EXACTMDP_VERSION);
  app.require_subcommand(0, 1);
  app.footer(
      "Exit status: 0 done or passed, 1 wrong, 2 bad input or usage, 3 a limit was reached.");
  // Only the subcommand that runs declares its arguments, and `--help` may stand before its name.
  const auto name = std::find_if(words.begin() + 1, words.end(), [](std::string_view word) {
    return word != "-h" && word != "--help";
  });
  try {
    for (const Command& command : commands) {
      Arguments arguments(*app.add_subcommand(command.name, command.summary), words);
      if (name != words.end() && *name == command.name) return command.run(arguments);
    }
    app.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? Exit::done : Exit::bad_input;
  }
  std::cerr << app.help();
  return Exit::bad_input;
}

}  // namespace exactmdp::cli
