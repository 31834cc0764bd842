#include "formats/csv/cells.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include <csv.h>

#include "formats/reading.hpp"

namespace exactmdp {
namespace {

Place count_line_ends(std::string_view text) {
  Place count = 0;
  while (!text.empty()) {
    const char last = take_csv_line(text).back();
    if (last == '\n' || last == '\r') ++count;
  }
  return count;
}

/// Fills a block from libcsv's parser.
class CellSplitter {
 public:
  CellSplitter(std::string_view lines, char delimiter)
      : lines_(lines), delimiter_(delimiter), has_quotes_(lines.find('"') != std::string::npos) {
    csv_init(&parser_, strict);
    csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
    csv_set_blk_size(&parser_, 1 << 16);  // It grows a cell's buffer in steps of this size.
    block_.text.reserve(lines.size());
  }
  ~CellSplitter() { csv_free(&parser_); }
  CellSplitter(const CellSplitter&) = delete;
  CellSplitter& operator=(const CellSplitter&) = delete;

  CsvBlock split() && {
    std::string_view rest = lines_;
    feed(rest, rest.size());
    // TSV is often written with no quoting, so there a quote inside an unquoted cell is text.
    while (delimiter_ == '\t' && rest.starts_with('"') && parser_.quoted == 0) {
      csv_set_opts(&parser_, strict & ~CSV_STRICT);
      feed(rest, 1);
      csv_set_opts(&parser_, strict);
      feed(rest, rest.size());
    }
    if (!rest.empty()) {
      fail(count_line_ends(lines_.substr(0, lines_.size() - rest.size())),
           "a quote is out of place; inside a quoted cell, write it twice");
    } else if (csv_fini(&parser_, on_cell, on_row, this) != 0) {
      block_.unfinished = lines_;
      for (Place line = 0; line < block_.line_count; ++line) take_csv_line(block_.unfinished);
    }
    if (out_of_memory_ || csv_error(&parser_) == CSV_ENOMEM) throw std::bad_alloc();
    if (too_wide_at_) {
      fail(*too_wide_at_, fmt::format("the row has more cells than the limit of {}", max_columns));
    }
    return std::move(block_);
  }

 private:
  // With the last option, every line end outside quotes ends a row, and so can be counted.
  static constexpr unsigned char strict = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL;

  /// Takes so many bytes off the text, or those before the first quote that is out of place.
  void feed(std::string_view& text, std::size_t count) {
    text.remove_prefix(csv_parse(&parser_, text.data(), count, on_cell, on_row, this));
  }

  void fail(Place line, std::string cause) { block_.fault = {line, std::move(cause)}; }

  [[nodiscard]] std::size_t open_cells() const { return block_.bounds.size() - 1 - row_start_; }

  void add_cell(std::string_view cell) {
    if (open_cells() == max_columns && !too_wide_at_) too_wide_at_ = block_.line_count;
    if (too_wide_at_) return;
    block_.text += cell;
    block_.bounds.push_back(static_cast<std::uint32_t>(block_.text.size()));
    if (has_quotes_) lines_in_cells_ += count_line_ends(cell);
  }

  void end_row(int terminator) {
    if (too_wide_at_) return;
    const bool ends_crlf = std::exchange(terminator_, terminator) == '\r' && terminator == '\n';
    if (ends_crlf && open_cells() == 0) return;
    if (block_.bounds.back() == block_.bounds[row_start_]) {
      block_.bounds.resize(row_start_ + 1);
    } else {
      row_start_ = static_cast<std::uint32_t>(block_.bounds.size() - 1);
      block_.row_ends.push_back({row_start_, static_cast<std::uint32_t>(block_.line_count)});
    }
    block_.line_count += 1 + std::exchange(lines_in_cells_, 0);
  }

  /// No exception may pass through the C library.
  static void guard(void* self, const auto& body) {
    CellSplitter& splitter = *static_cast<CellSplitter*>(self);
    try {
      body(splitter);
    } catch (const std::bad_alloc&) {
      splitter.out_of_memory_ = true;
    }
  }
  static void on_cell(void* text, std::size_t size, void* self) {
    guard(self, [&](CellSplitter& it) { it.add_cell({static_cast<const char*>(text), size}); });
  }
  static void on_row(int terminator, void* self) {
    guard(self, [&](CellSplitter& it) { it.end_row(terminator); });
  }

  std::string_view lines_;
  char delimiter_;
  bool has_quotes_;
  csv_parser parser_{};
  CsvBlock block_;
  std::uint32_t row_start_ = 0;  // Of the open row, in the block's bounds.
  Place lines_in_cells_ = 0;     // Of the open row.
  int terminator_ = 0;           // Of the latest row.
  std::optional<Place> too_wide_at_;
  bool out_of_memory_ = false;
};

}  // namespace

CsvBlock split_cells(std::string_view lines, char delimiter) {
  if (is_utf8(lines)) return CellSplitter(lines, delimiter).split();
  std::size_t sound = 0;
  for (std::string_view rest = lines; is_utf8(take_csv_line(rest));)
    sound = lines.size() - rest.size();
  CsvBlock block = CellSplitter(lines.substr(0, sound), delimiter).split();
  if (!block.fault)
    block.fault = {count_line_ends(lines.substr(0, sound)), std::string(not_utf8_advice)};
  return block;
}

std::string_view take_csv_line(std::string_view& text) {
  const std::size_t end =
      std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; }) - text.begin();
  const std::string_view line =
      text.substr(0, end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
  text.remove_prefix(line.size());
  return line;
}

}  // namespace exactmdp
