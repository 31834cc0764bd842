/// \file
/// How a subcommand declares its arguments. Only arguments.cpp includes CLI11, which is slow to
/// compile.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace exactmdp::cli {

/// The program's exit status.
enum class Exit { done = 0, wrong = 1, bad_input = 2, limit = 3 };

/// Binds a subcommand's arguments to variables, which parse() then sets.
class Arguments {
 public:
  using Reader = std::function<void(const std::string&)>;

  Arguments(CLI::App& subcommand, std::span<const char* const> words)
      : app_(subcommand), words_(words) {}

  /// A required positional argument.
  void positional(const std::string& name, std::string& value, const std::string& help);
  void flag(const std::string& name, bool& value, const std::string& help);
  /// An option with one value, which the help calls `placeholder`.
  void option(const std::string& name, const std::string& placeholder,
              std::optional<std::string>& value, const std::string& help);
  /// The same for one whose value `read` takes.
  void option(const std::string& name, const std::string& placeholder, const Reader& read,
              const std::string& help);
  /// An option that may be given many times, each with one value.
  void repeated(const std::string& name, const std::string& placeholder,
                std::vector<std::string>& values, const std::string& help);
  /// An option whose value is one of a few words.
  void choice(const std::string& name, const std::vector<std::string>& words,
              std::optional<std::string>& value, const std::string& help);
  /// An option whose value is a whole number from `least` to `most`.
  void count(const std::string& name, std::optional<std::uint64_t>& value, const std::string& help,
             std::uint64_t least = 0, std::uint64_t most = UINT64_MAX);
  /// The words after `--`, exactly as they were given.
  void rest(std::vector<std::string>& words, const std::string& help);
  /// Accepts any words, and reads none.
  void ignore_all(const std::string& help);

  /// Returns only if the command line is sound, and does not ask for help.
  void parse();

 private:
  CLI::App& app_;
  std::span<const char* const> words_;  // The whole command line.
  std::vector<std::string>* rest_ = nullptr;
};

/// A subcommand. `run` binds its arguments and parses them before it does anything else.
struct Command {
  std::string name;
  std::string summary;
  Exit (*run)(Arguments&);
};

/// Parses the command line, and runs the subcommand that it names.
Exit run_command_line(std::span<const Command> commands, std::span<const char* const> words);

}  // namespace exactmdp::cli
