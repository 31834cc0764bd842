#include "formats/csv/table.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

#include <csv.h>

#include "exactmdp/support/detail/parallel.hpp"
#include "formats/float_names.hpp"
#include "formats/reading.hpp"

namespace exactmdp {
namespace {

/// The cells of a line on its own, or none if it is not well formed.
std::vector<std::string> cells_of_line(std::string_view line, char delimiter) {
  const CsvBlock block = split_cells(line, delimiter);
  std::vector<std::string> cells;
  for (std::size_t i = 0; !block.row_ends.empty() && i < block.row(0).size(); ++i)
    cells.emplace_back(block.row(0)[i]);
  return cells;
}

/// The length of a text up to the end of the line in which a position lies.
std::size_t through_line_at(std::string_view text, std::size_t position) {
  std::string_view rest = text.substr(std::min(position, text.size()));
  take_csv_line(rest);
  return text.size() - rest.size();
}

/// Splits whole lines on all threads, of which one first calls `meanwhile`.
std::vector<CsvBlock> split_in_parallel(std::string_view lines, char delimiter,
                                        const std::function<void()>& meanwhile) {
  constexpr std::size_t share = 1 << 18;
  std::vector<std::string_view> parts;
  for (std::string_view rest = lines; !rest.empty(); rest.remove_prefix(parts.back().size()))
    parts.push_back(rest.substr(0, through_line_at(rest, share)));
  std::vector<CsvBlock> blocks(parts.size());
  in_parallel(parts.size() + 1, [&](std::size_t task) {
    if (task == 0) return meanwhile();
    blocks[task - 1] = split_cells(parts[task - 1], delimiter);
  });
  // If a part ends within a quoted cell, the later ones were split wrongly.
  for (std::size_t i = 0; i + 1 < blocks.size(); ++i) {
    if (blocks[i].unfinished.empty()) continue;
    blocks.resize(i + 2);
    blocks.back() = split_cells({blocks[i].unfinished.begin(), lines.end()}, delimiter);
  }
  return blocks;
}

/// How much a line looks like a header. A single letter counts half, since it is often a name.
std::size_t header_score(const std::vector<std::string>& cells, const Roles& roles) {
  std::vector<std::size_t> scores(roles.size());
  for (const std::string& cell : cells) {
    if (const Role* role = role_headed(roles, cell))
      scores[role - roles.data()] = cell.size() == 1 ? 1 : 2;
  }
  return std::reduce(scores.begin(), scores.end());
}

bool looks_like_formula(std::string_view name) {
  const std::size_t start = name.find_first_not_of('\'');
  if (start == std::string_view::npos) return false;
  const bool is_negative_integer = name.front() == '-' && as_count(name.substr(1));
  return !is_negative_integer &&
         std::string_view("=+-@\t\r\n").find(name[start]) != std::string_view::npos;
}

/// Whether the text is apostrophes and then an integer saved as a float.
bool is_guarded_float(std::string_view text) {
  return text.starts_with('\'') &&
         integer_saved_as_float(text.substr(std::min(text.find_first_not_of('\''), text.size())));
}

}  // namespace

CsvTable::CsvTable(std::istream& in, const Roles& roles, std::span<const std::string> ignored)
    : in_(in) {
  read_text();
  if (text_.find('\0') != std::string::npos) refuse(not_utf8_advice);
  find_header(roles);
  std::vector<std::string> heeded = header_;
  for (std::size_t i = 0; i < header_.size(); ++i) {
    if (!header_[i].empty()) width_ = i + 1;
    if (is_among(header_[i], ignored)) heeded[i].clear();
  }
  roles_ = at_line(header_line_, [&] { return assign_roles(roles, heeded, "columns"); });
  for (std::size_t i = 0; i < width_; ++i) {
    if (!roles_[i].empty()) needed_ = i + 1;
    if (roles_[i].empty() && !heeded[i].empty() && !is_unheaded(i)) others_.push_back(i);
  }
}

/// Reads at least as much as is left over, so that a long row is split only a few times.
void CsvTable::read_text() {
  const std::size_t left = text_.size();
  constexpr std::size_t step = 1 << 16;
  const std::size_t wanted = left + std::max<std::size_t>(left, 4 << 20);
  for (std::size_t size = left; !at_end_ && size < wanted; size = text_.size()) {
    text_.resize(size + step);
    text_.resize(size + read_some(in_, std::span(text_).subspan(size)).size());
    at_end_ = text_.size() < size + step;
  }
}

/// Also drops the text above the header.
void CsvTable::find_header(const Roles& roles) {
  std::string_view rest = text_;
  if (rest.starts_with(byte_order_mark)) rest.remove_prefix(byte_order_mark.size());
  std::size_t header_start = 0;
  std::optional<Place> unreadable;
  std::size_t best = 0;
  for (Place number = 1; !rest.empty() && number <= max_title_lines + 1 && best < 2 * roles.size();
       ++number) {
    const std::size_t start = text_.size() - rest.size();
    const std::string_view line = take_csv_line(rest);
    for (const char delimiter : {',', ';', '\t', '|'}) {
      std::vector<std::string> cells = cells_of_line(line, delimiter);
      const std::size_t score = header_score(cells, roles);
      const bool is_better = score > best || (best == 0 && cells.size() > header_.size());
      if (!is_better) continue;
      best = score;
      header_start = start;
      header_line_ = number;
      delimiter_ = delimiter;
      header_ = std::move(cells);
    }
    if (!unreadable && !is_utf8(line)) unreadable = number;
  }
  if (best == 0 && unreadable) refuse_line(*unreadable, not_utf8_advice);
  if (header_.empty()) refuse("there is no header");
  text_.erase(0, header_start);
}

bool CsvTable::is_unheaded(std::size_t column) const {
  const std::string heading = folded(header_[column]);
  return roles_[column].empty() &&
         (heading.empty() || heading == "index" || heading == "unnamed:0");
}

std::optional<std::size_t> CsvTable::column(std::string_view role) const {
  const auto place = std::ranges::find(roles_, role);
  if (place == roles_.end()) return std::nullopt;
  return place - roles_.begin();
}

std::size_t CsvTable::required_column(std::string_view role) const {
  if (const auto position = column(role)) return *position;
  const bool has_roles = !std::ranges::all_of(roles_, &std::string::empty);
  refuse_header("{} column {}; the headings are {}: say which it is with {}",
                has_roles ? "the header has no" : "there is no header with a", quote(role),
                quote_all(header_), spelt_option("column", std::string(role) + "=HEADING"));
}

void CsvTable::require_whole(const CsvRow& row) const {
  if (row.size() < needed_)
    refuse("the row has {} of the {} cells that it needs", row.size(), needed_);
  // Where the last cell may be empty, an unquoted delimiter shows only in the row's length.
  if (row.size() <= header_.size()) return;
  const std::size_t last = width() - 1;
  const bool may_be_empty = roles_[last].empty() || roles_[last] == "next";
  if (!may_be_empty || row[last].empty()) return;
  refuse("the row has {} cells and the header {}; a cell that holds {} needs quotes", row.size(),
         header_.size(), quote(std::string(1, delimiter_)));
}

/// Adds the blocks of some more of the file.
void CsvTable::read_blocks(const std::function<void()>& meanwhile) {
  if (!blocks_.empty()) read_text();
  const std::string_view text = text_;
  // The last byte may be half of a CRLF.
  const std::size_t last = at_end_ ? text.size() : text.find_last_of("\r\n", text.size() - 2);
  std::size_t done = last == std::string::npos ? 0 : through_line_at(text, last);
  std::vector<CsvBlock> blocks = split_in_parallel(text.substr(0, done), delimiter_, meanwhile);
  if (blocks.empty()) blocks.emplace_back();
  CsvBlock& latest = blocks.back();
  done -= latest.unfinished.size();
  if (!latest.fault && at_end_ && done < text.size())
    latest.fault = {latest.line_count, "a quote is never closed"};
  if (!latest.fault && text.size() - done > max_line_length) {
    latest.fault = {latest.line_count,
                    fmt::format("the row is longer than the limit of {} bytes, or a quote is "
                                "never closed",
                                max_line_length)};
  }
  std::ranges::move(blocks, std::back_inserter(blocks_));
  text_.erase(0, done);
}

bool CsvTable::is_header(const CsvRow& row) const {
  if (row.size() != header_.size()) return false;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (row[i] != header_[i]) return false;
  }
  return true;
}

void CsvTable::read_rows(const CsvBlock& block, Place first_line, const RowReader& read) const {
  for (std::size_t index = 0; index < block.row_ends.size(); ++index) {
    const CsvRow row = block.row(index);
    const Place line = first_line + block.row_ends[index].line;
    if (is_header(row)) continue;
    for (std::size_t i = width_; i < row.size(); ++i) {
      if (row[i].empty()) continue;
      refuse_line(line, "cell {} has no heading; a cell that holds {} needs quotes", i + 1,
                  quote(std::string(1, delimiter_)));
    }
    at_line(line, [&] { read(row, line); });
  }
  if (block.fault) refuse_line(first_line + block.fault->line, "{}", block.fault->cause);
}

void CsvTable::for_each_row(const RowReader& read) {
  Place line = header_line_;
  std::size_t position = 0;
  const auto catch_up = [&] {
    for (; position < blocks_.size(); ++position) {
      CsvBlock& block = blocks_[position];
      read_rows(block, line, read);
      const bool is_needed =
          !block.row_ends.empty() && line + block.row_ends.back().line > forgotten_;
      if (!is_needed) std::exchange(block, {.line_count = block.line_count});
      line += block.line_count;
    }
  };
  while (!(at_end_ && text_.empty()) && (blocks_.empty() || !blocks_.back().fault))
    read_blocks(catch_up);
  catch_up();
}

std::string csv_cell_of_name(const std::string& name, bool looks_like_integer) {
  if (!is_utf8(name)) refuse("CSV cannot hold the name {}", quote(name));
  const bool needs_guard = looks_like_integer || looks_like_formula(name) || is_guarded_float(name);
  std::string text = needs_guard ? '\'' + name : name;
  if (text.find_first_of(",;|\" \t\r\n") == std::string::npos) return text;
  std::string cell(csv_write(nullptr, 0, text.data(), text.size()), '\0');
  csv_write(cell.data(), cell.size(), text.data(), text.size());
  return cell;
}

std::string name_in_csv_cell(std::string_view cell) {
  const bool is_guarded =
      cell.starts_with('\'') && (looks_like_formula(cell) || is_guarded_float(cell));
  return std::string(cell.substr(is_guarded ? 1 : 0));
}

}  // namespace exactmdp
