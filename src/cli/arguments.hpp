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

/// Binds a subcommand's arguments to variables, which must live until it has run.
class Arguments {
 public:
  explicit Arguments(CLI::App& app) : app_(app) {}

  /// A required positional argument.
  void positional(const std::string& name, std::string& value, const std::string& help);
  void flag(const std::string& name, bool& value, const std::string& help);
  /// An option with one value, which the help calls `placeholder`.
  void option(const std::string& name, const std::string& placeholder,
              std::optional<std::string>& value, const std::string& help);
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

  /// Hands the words after `--` to rest(), if it was called. Returns how many are left to parse.
  [[nodiscard]] int take_rest(int argc, const char* const* argv) const;

 private:
  CLI::App& app_;
  std::vector<std::string>* rest_ = nullptr;
};

/// A subcommand. `declare` binds its arguments, and returns what to run once they are parsed.
struct Command {
  std::string name;
  std::string summary;
  std::function<Exit()> (*declare)(Arguments&);
};

/// Parses the command line, and runs the subcommand that it names.
Exit run_command_line(std::span<const Command> commands, int argc, const char* const* argv);

}  // namespace exactmdp::cli
