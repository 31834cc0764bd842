/// \file
/// A table under a header, through libcsv.
#pragma once

#include <cstddef>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "exactmdp/formats/detail/headings.hpp"
#include "exactmdp/model/builder.hpp"

namespace exactmdp {

/// How many lines may stand above the header.
inline constexpr Place max_title_lines = 100;

/// A row, without the spaces around its unquoted cells.
using CsvRow = std::vector<std::string>;

/// Holds the text of a table, since the meaning of a number can depend on later rows.
class CsvTable {
 public:
  /// The header is the line near the top that, split at commas, semicolons, tabs or bars, best fits
  /// the roles. If no line has any of their headings, it is the first of the widest.
  CsvTable(std::istream& in, const Roles& roles);

  [[nodiscard]] char delimiter() const { return delimiter_; }
  [[nodiscard]] Place header_line() const { return header_line_; }
  /// The headings as they are written.
  [[nodiscard]] const CsvRow& headings() const { return header_; }
  /// Whether a column has no heading, or one that pandas gives to an index.
  [[nodiscard]] bool is_unheaded(std::size_t column) const;
  /// The headings of the other columns that have no role.
  [[nodiscard]] std::vector<std::string> other_headings() const;
  /// The number of columns up to the last heading. An index may stand before the headed columns,
  /// but nothing may stand after them.
  [[nodiscard]] std::size_t width() const;

  [[nodiscard]] std::optional<std::size_t> column(std::string_view role) const;
  /// Throws InputError, with the headings and how to choose among them, if there is no such column.
  [[nodiscard]] std::size_t required_column(std::string_view role) const;
  /// Throws InputError if a row lacks a cell that has a role, or if its cells seem to have shifted.
  void require_whole(const CsvRow& row) const;

  /// Calls `read` on each row that is neither empty nor the header again. A row may be shorter
  /// than the header. An InputError gets the row's line.
  void for_each_row(const std::function<void(const CsvRow&, Place)>& read) const;

 private:
  void find_header(const Roles& roles);

  std::string text_;
  std::size_t header_start_ = 0;
  Place header_line_ = 0;
  char delimiter_ = ',';
  CsvRow header_;
  std::vector<std::string> roles_;  // By column.
};

/// A name as a cell, with an apostrophe before it if a spreadsheet would take it for a formula, or
/// if it is one such as `1.0` that its column would make look like an integer.
std::string csv_cell_of_name(const std::string& name, bool looks_like_integer = false);

/// The name in a cell, without such an apostrophe.
std::string name_in_csv_cell(const std::string& cell);

}  // namespace exactmdp
