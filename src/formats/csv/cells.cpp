#include "formats/csv/cells.hpp"

#include <algorithm>
#include <memory>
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

/// Fills blocks from libcsv's parser.
class BlockFiller {
 public:
  BlockFiller(char delimiter, Place first_line) : line_(first_line) {
    csv_init(&parser_, strict);
    csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
    csv_set_blk_size(&parser_, 1 << 16);  // It grows a cell's buffer in steps of this size.
  }
  ~BlockFiller() { csv_free(&parser_); }
  BlockFiller(const BlockFiller&) = delete;
  BlockFiller& operator=(const BlockFiller&) = delete;

  CsvBlock split(std::string_view piece, bool is_last) {
    block_.text.reserve(block_.text.size() + piece.size());
    guard([&] { parse(piece, is_last); });
    // The cells of the open row start the next block.
    const std::uint32_t start = block_.bounds[row_start_];
    CsvBlock next{.text = block_.text.substr(start)};
    for (const std::uint32_t bound : std::span(block_.bounds).subspan(row_start_ + 1))
      next.bounds.push_back(bound - start);
    row_start_ = 0;
    block_.is_last = is_last || block_.fault;
    return std::exchange(block_, std::move(next));
  }

 private:
  // With the last option, every line end outside quotes ends a row, and so can be counted.
  static constexpr unsigned char strict = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL;

  void parse(std::string_view piece, bool is_last) {
    has_quotes_ = has_quotes_ || piece.find('"') != piece.npos;
    may_be_unreadable_ = may_be_unreadable_ || !is_utf8(piece);
    open_bytes_ += piece.size();
    feed(piece, piece.size());
    // TSV is often written with no quoting, so there a quote inside an unquoted cell is text.
    while (csv_get_delim(&parser_) == '\t' && piece.starts_with('"') && parser_.quoted == 0) {
      csv_set_opts(&parser_, strict & ~CSV_STRICT);
      feed(piece, 1);
      csv_set_opts(&parser_, strict);
      feed(piece, piece.size());
    }
    if (csv_error(&parser_) == CSV_ENOMEM) throw std::bad_alloc();
    if (!piece.empty()) {
      const std::string_view cell(reinterpret_cast<char*>(parser_.entry_buf), parser_.entry_pos);
      refuse_line(line_ + lines_in_cells_ + count_line_ends(cell),
                  "a quote is out of place; inside a quoted cell, write it twice");
    }
    if (is_last && csv_fini(&parser_, on_cell, on_row, this) != 0)
      refuse_line(line_, "a quote is never closed");
    if (open_bytes_ > max_line_length)
      refuse_line(line_, "the row is longer than the limit of {} bytes, or a quote is never closed",
                  max_line_length);
  }

  /// Takes so many bytes off the text, or those before the first quote that is out of place.
  void feed(std::string_view& text, std::size_t count) {
    text.remove_prefix(csv_parse(&parser_, text.data(), count, on_cell, on_row, this));
  }

  [[nodiscard]] std::size_t open_cells() const { return block_.bounds.size() - 1 - row_start_; }

  void add_cell(std::string_view cell) {
    if (open_cells() == max_columns)
      refuse_line(line_, "the row has more cells than the limit of {}", max_columns);
    if (may_be_unreadable_ && !is_utf8(cell)) refuse_line(line_ + lines_in_cells_, not_utf8_advice);
    block_.text += cell;
    block_.bounds.push_back(static_cast<std::uint32_t>(block_.text.size()));
    if (has_quotes_) lines_in_cells_ += count_line_ends(cell);
  }

  void end_row(int terminator) {
    const bool ends_crlf = std::exchange(terminator_, terminator) == '\r' && terminator == '\n';
    if (ends_crlf && open_cells() == 0) return;
    if (block_.bounds.back() == block_.bounds[row_start_]) {
      block_.bounds.resize(row_start_ + 1);
    } else {
      row_start_ = static_cast<std::uint32_t>(block_.bounds.size() - 1);
      block_.row_ends.push_back({row_start_, line_});
    }
    line_ += 1 + std::exchange(lines_in_cells_, 0);
    open_bytes_ = 0;
  }

  /// No exception may pass through the C library, so the first is kept, and ends the splitting.
  void guard(const auto& body) {
    try {
      if (!block_.fault) body();
    } catch (...) {
      if (!block_.fault) block_.fault = std::current_exception();
    }
  }
  static void on_cell(void* text, std::size_t size, void* filler) {
    BlockFiller& self = *static_cast<BlockFiller*>(filler);
    self.guard([&] { self.add_cell({static_cast<const char*>(text), size}); });
  }
  static void on_row(int terminator, void* filler) {
    BlockFiller& self = *static_cast<BlockFiller*>(filler);
    self.guard([&] { self.end_row(terminator); });
  }

  csv_parser parser_{};
  CsvBlock block_;
  bool has_quotes_ = false;  // These two spare most files a look at each cell.
  bool may_be_unreadable_ = false;
  Place line_;  // These four are of the open row.
  Place lines_in_cells_ = 0;
  std::uint32_t row_start_ = 0;  // In the block's bounds.
  std::size_t open_bytes_ = 0;   // Of the pieces after the one in which it starts.
  int terminator_ = 0;           // Of the latest row.
};

}  // namespace

CellSplitter cell_splitter(char delimiter, Place first_line) {
  return std::bind_front(&BlockFiller::split, std::make_shared<BlockFiller>(delimiter, first_line));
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
