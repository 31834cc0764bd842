/// \file
/// Splits CSV into rows and cells, through libcsv.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "exactmdp/model/builder.hpp"

namespace exactmdp {

/// The most cells in a row, which is as many as a spreadsheet has.
inline constexpr std::size_t max_columns = 16'384;

/// A view of a row, without the spaces around its unquoted cells.
class CsvRow {
 public:
  /// Cell i is the text from `bounds[i]` up to `bounds[i + 1]`.
  CsvRow(const char* text, std::span<const std::uint32_t> bounds) : text_(text), bounds_(bounds) {}

  [[nodiscard]] std::size_t size() const { return bounds_.size() - 1; }
  /// A cell past the last is empty.
  [[gnu::always_inline]] std::string_view operator[](std::size_t column) const {
    if (column >= size()) return {};
    return {text_ + bounds_[column], text_ + bounds_[column + 1]};
  }

 private:
  const char* text_;
  std::span<const std::uint32_t> bounds_;
};

/// Some rows of a table, except those whose cells are all empty.
struct CsvBlock {
  struct RowEnd {
    std::uint32_t bound;  ///< The position in `bounds` of the end of its last cell.
    Place line;           ///< The one on which the row starts.
  };

  std::string text;  ///< The cells, one after the other.
  std::vector<std::uint32_t> bounds{0};
  std::vector<RowEnd> row_ends;
  bool is_last = false;
  std::exception_ptr fault;  ///< What stopped the splitting after these rows.

  [[nodiscard]] CsvRow row(std::size_t index) const {
    const std::uint32_t first = index == 0 ? 0 : row_ends[index - 1].bound;
    return {text.data(), std::span(bounds).subspan(first, row_ends[index].bound - first + 1)};
  }
};

/// Takes a file's next piece, which may end anywhere, and gives the rows that end in it.
using CellSplitter = std::function<CsvBlock(std::string_view piece, bool is_last)>;
CellSplitter cell_splitter(char delimiter, Place first_line);

/// Takes a line off a text, with its LF, CRLF or CR.
std::string_view take_csv_line(std::string_view& text);

}  // namespace exactmdp
