/// \file
/// The arguments that several subcommands share, and reading what they name.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "exactmdp/formats/files.hpp"
#include "exactmdp/oracle/options.hpp"

namespace exactmdp::cli {

/// The number that an option was given. An InputError names the option.
Rational number_option(const std::string& option, const std::string& text);

/// MODEL, and the options on how to read it.
struct ModelArguments {
  std::string path;
  std::optional<std::string> format;
  std::optional<std::string> discount;
  std::optional<std::string> objective;
  std::vector<std::string> columns;
  std::optional<std::string> reward_file;
  ReadOptions plain;  ///< Holds the options that need no parsing.

  void declare(Arguments& arguments);
  /// Reads the model, and puts the notes on it on standard error.
  [[nodiscard]] ModelFile read(bool needs_discount = true) const;
  /// Throws InputError if this file and the model are both standard input.
  void require_separate(const std::string& other_path) const;
};

/// MODEL, and the options that say what is asked about it.
struct QuestionArguments {
  ModelArguments model;
  std::optional<std::string> criterion;
  std::optional<std::string> final_values;
  bool q_values = false;

  void declare(Arguments& arguments);
  /// Reads the model and its question, which fits it.
  [[nodiscard]] ModelFile read() const;
  /// Throws InputError if this file and another are both standard input.
  void require_separate(const std::string& other_path) const;
};

/// The tolerance of `solve` or `evaluate`, if one was given.
std::optional<Rational> tolerance_option(const std::optional<std::string>& text);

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
