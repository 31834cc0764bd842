/// \file
/// The arguments that several subcommands share, and reading what they name.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/formats/files.hpp"
#include "exactmdp/oracle/options.hpp"

namespace exactmdp::cli {

/// Of an answer in decimals. Its bounds have a few more, and must stay within what parse_number() reads.
inline constexpr int most_places = 4000;

/// The number that an option was given. An InputError names the option.
Rational number_option(const std::string& option, const std::string& text);

/// MODEL, and the options on how to read it. Making one binds them.
struct ModelArguments {
  explicit ModelArguments(Arguments& arguments);

  /// Reads the model, and puts the notes on it on standard error. Throws InputError if more than
  /// one of its files and the others is standard input.
  ModelFile read(std::vector<std::string> other_paths = {});

  std::string path;
  std::optional<std::string> format;
  std::optional<std::string> objective;
  std::vector<std::string> columns;
  ReadOptions options;
};

/// MODEL, and the options that say what is asked about it.
struct QuestionArguments : ModelArguments {
  explicit QuestionArguments(Arguments& arguments);

  /// Adds the tolerance of `solve` or `evaluate`.
  void declare_tolerance(Arguments& arguments, const std::string& help);
  /// Adds the flag of all but `judge`.
  void declare_occupancy(Arguments& arguments);
  /// Reads the model and its question, which fits it. The path is that of a file to be read later.
  ModelFile read_beside(const std::string& other_path);

  std::optional<std::string> criterion;
  std::optional<std::string> final_values;
  std::optional<Rational> tolerance;
  bool q_values = false;
  bool occupancy = false;
};

/// The options of a subcommand that calls the oracle.
struct OracleArguments {
  std::optional<std::uint64_t> memory_limit;

  void declare(Arguments& arguments);
  /// The settings, with progress on standard error if that is a terminal and the work is long.
  [[nodiscard]] OracleOptions options() const;
};

/// Puts each note on standard error.
void print_notes(const std::vector<std::string>& notes);

}  // namespace exactmdp::cli
