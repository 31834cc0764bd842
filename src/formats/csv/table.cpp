#include "formats/csv/table.hpp"

#include <algorithm>
#include <array>
#include <new>
#include <numeric>
#include <utility>

#include <csv.h>
#include <fmt/format.h>

#include "exactmdp/support/detail/wording.hpp"
#include "formats/float_names.hpp"
#include "formats/reading.hpp"

namespace exactmdp {
namespace {

/// libcsv's parser, fed one line at a time so that at most one row ends in each call.
class RowParser {
 public:
  explicit RowParser(char delimiter)
      : delimiter_(delimiter), allows_bare_quotes_(delimiter == '\t') {
    csv_init(&parser_, strict);
    csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
    csv_set_blk_size(&parser_, 1 << 16);  // It grows a cell's buffer in steps of this size.
  }
  ~RowParser() { csv_free(&parser_); }
  RowParser(const RowParser&) = delete;
  RowParser& operator=(const RowParser&) = delete;

  /// Both say whether the quotes were well formed.
  bool feed(std::string_view line) {
    if (!in_row_ && line.find('"') == std::string_view::npos) {
      split(line);
      return true;
    }
    in_row_ = true;
    line.remove_prefix(parse(line));
    // TSV is often written with no quoting, so there a quote inside an unquoted cell is text.
    while (allows_bare_quotes_ && line.starts_with('"') && parser_.quoted == 0) {
      csv_set_opts(&parser_, 0);
      line.remove_prefix(parse(line.substr(0, 1)));
      csv_set_opts(&parser_, strict);
      line.remove_prefix(parse(line));
    }
    return line.empty();
  }
  bool finish() {
    const int status = csv_fini(&parser_, end_cell, end_row, this);
    require_memory();
    return status == 0;
  }

  /// The row that has just ended, or nullptr. It lasts until more is fed.
  const CsvRow* take_row() {
    if (!std::exchange(row_ended_, false)) return nullptr;
    in_row_ = false;
    cells_.resize(std::exchange(cell_count_, 0));
    return &cells_;
  }

 private:
  static constexpr unsigned char strict = CSV_STRICT | CSV_STRICT_FINI;

  void add_cell(std::string_view text) {
    if (cell_count_ == cells_.size()) cells_.emplace_back();
    std::string& cell = cells_[cell_count_++];
    cell.clear();
    for (const char c : text) cell.push_back(c);
  }

  /// Reads a line without quotes as libcsv would, but several times as fast.
  void split(std::string_view line) {
    const auto is_space = [](char c) { return c == ' ' || c == '\t'; };
    while (line.ends_with('\n') || line.ends_with('\r')) line.remove_suffix(1);
    for (auto first = line.begin();; ++first) {
      const auto end = std::ranges::find(first, line.end(), delimiter_);
      std::string_view cell(std::ranges::find_if_not(first, end, is_space), end);
      while (!cell.empty() && is_space(cell.back())) cell.remove_suffix(1);
      add_cell(cell);
      if (end == line.end()) break;
      first = end;
    }
    row_ended_ = true;
  }

  /// Returns the number of bytes before the first quote that is out of place.
  std::size_t parse(std::string_view text) {
    const std::size_t taken =
        csv_parse(&parser_, text.data(), text.size(), end_cell, end_row, this);
    require_memory();
    return taken;
  }

  void require_memory() {
    if (out_of_memory_ || csv_error(&parser_) == CSV_ENOMEM) throw std::bad_alloc();
  }

  // No exception may pass through the C library.
  static void end_cell(void* text, std::size_t size, void* self) {
    RowParser& parser = *static_cast<RowParser*>(self);
    try {
      parser.add_cell({static_cast<const char*>(text), size});
    } catch (const std::bad_alloc&) {
      parser.out_of_memory_ = true;
    }
  }
  static void end_row(int /*terminator*/, void* self) {
    static_cast<RowParser*>(self)->row_ended_ = true;
  }

  char delimiter_;
  bool allows_bare_quotes_;
  csv_parser parser_{};
  CsvRow cells_;  // Kept between rows to save allocations.
  std::size_t cell_count_ = 0;
  bool in_row_ = false;  // Whether libcsv holds part of a row.
  bool row_ended_ = false;
  bool out_of_memory_ = false;
};

/// Takes a line off a text, with its LF, CRLF or CR.
std::string_view take_csv_line(std::string_view& text) {
  const std::size_t end =
      std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; }) - text.begin();
  const std::string_view line =
      text.substr(0, end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
  text.remove_prefix(line.size());
  return line;
}

/// The cells of a line on its own, or none if its quotes are not well formed.
CsvRow cells_of_line(std::string_view line, char delimiter) {
  RowParser parser(delimiter);
  if (!parser.feed(line) || !parser.finish()) return {};
  const CsvRow* cells = parser.take_row();
  return cells != nullptr ? *cells : CsvRow{};
}

/// How much a line looks like a header. A single letter counts half, since it is often a name.
std::size_t header_score(const CsvRow& cells, const Roles& roles) {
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

CsvTable::CsvTable(std::istream& in, const Roles& roles) {
  std::array<char, 1 << 14> buffer{};
  for (std::string_view part; !(part = read_some(in, buffer)).empty();) {
    if (part.find('\0') != std::string_view::npos) throw InputError(std::string(not_utf8_advice));
    text_ += part;
  }
  find_header(roles);
  if (width() == 0) throw InputError("there is no header");
  if (!std::ranges::all_of(header_, is_utf8)) refuse_line(header_line_, not_utf8_advice);
  roles_ = at_line(header_line_, [&] { return assign_roles(roles, header_, "columns"); });
}

void CsvTable::find_header(const Roles& roles) {
  std::string_view rest = text_;
  if (rest.starts_with(byte_order_mark)) rest.remove_prefix(byte_order_mark.size());
  std::size_t best = 0;
  for (Place number = 1; !rest.empty() && number <= max_title_lines + 1 && best < 2 * roles.size();
       ++number) {
    const std::size_t start = text_.size() - rest.size();
    const std::string_view line = take_csv_line(rest);
    for (const char delimiter : {',', ';', '\t', '|'}) {
      CsvRow cells = cells_of_line(line, delimiter);
      const std::size_t score = header_score(cells, roles);
      const bool is_better = score > best || (best == 0 && cells.size() > header_.size());
      if (!is_better) continue;
      best = score;
      header_start_ = start;
      header_line_ = number;
      delimiter_ = delimiter;
      header_ = std::move(cells);
    }
  }
}

bool CsvTable::is_unheaded(std::size_t column) const {
  const std::string heading = folded(header_[column]);
  return roles_[column].empty() &&
         (heading.empty() || heading == "index" || heading == "unnamed:0");
}

std::vector<std::string> CsvTable::other_headings() const {
  std::vector<std::string> others;
  for (std::size_t i = 0; i < header_.size(); ++i) {
    if (roles_[i].empty() && !is_unheaded(i)) others.push_back(header_[i]);
  }
  return others;
}

std::size_t CsvTable::width() const {
  std::size_t count = header_.size();
  while (count > 0 && header_[count - 1].empty()) --count;
  return count;
}

std::optional<std::size_t> CsvTable::column(std::string_view role) const {
  const auto place = std::ranges::find(roles_, role);
  if (place == roles_.end()) return std::nullopt;
  return place - roles_.begin();
}

std::size_t CsvTable::required_column(std::string_view role) const {
  if (const auto position = column(role)) return *position;
  const bool is_header = !std::ranges::all_of(roles_, &std::string::empty);
  refuse_line(header_line_,
              fmt::format("{} column {}; the headings are {}: say which it is with --column "
                          "{}=HEADING",
                          is_header ? "the header has no" : "there is no header with a",
                          quote(role), quote_all(header_), role));
}

void CsvTable::require_whole(const CsvRow& row) const {
  std::size_t needed = roles_.size();
  while (needed > 0 && roles_[needed - 1].empty()) --needed;
  if (row.size() < needed) {
    throw InputError(
        fmt::format("the row has {} of the {} cells that it needs", row.size(), needed));
  }
  // Where the last cell may be empty, an unquoted delimiter shows only in the row's length.
  if (row.size() <= header_.size()) return;
  const std::size_t last = width() - 1;
  const bool may_be_empty = roles_[last].empty() || roles_[last] == "next";
  if (!may_be_empty || row[last].empty()) return;
  throw InputError(
      fmt::format("the row has {} cells and the header {}; a cell that holds {} needs quotes",
                  row.size(), header_.size(), quote(std::string(1, delimiter_))));
}

void CsvTable::for_each_row(const std::function<void(const CsvRow&, Place)>& read) const {
  const std::size_t headed = width();
  RowParser parser(delimiter_);
  Place first_line = 0;  // Of the open row.
  const auto pass_on_row = [&] {
    const CsvRow* row = parser.take_row();
    if (row == nullptr) return;
    const Place line = std::exchange(first_line, 0);
    if (*row == header_ || std::ranges::all_of(*row, &std::string::empty)) return;
    for (std::size_t i = headed; i < row->size(); ++i) {
      if ((*row)[i].empty()) continue;
      refuse_line(line, fmt::format("cell {} has no heading; a cell that holds {} needs quotes",
                                    i + 1, quote(std::string(1, delimiter_))));
    }
    at_line(line, [&] { read(*row, line); });
  };
  std::string_view rest = std::string_view(text_).substr(header_start_);
  for (Place line = header_line_; !rest.empty(); ++line) {
    const std::string_view text = take_csv_line(rest);
    if (!is_utf8(text)) refuse_line(line, not_utf8_advice);
    if (first_line == 0 && text.find_first_not_of(" \t\r\n") != std::string_view::npos)
      first_line = line;
    if (!parser.feed(text))
      refuse_line(line, "a quote is out of place; inside a quoted cell, write it twice");
    pass_on_row();
  }
  if (!parser.finish()) refuse_line(first_line, "a quote is never closed");
  pass_on_row();
}

std::string csv_cell_of_name(const std::string& name, bool looks_like_integer) {
  if (!is_utf8(name)) throw InputError("CSV cannot hold the name " + quote(name));
  const bool needs_guard = looks_like_integer || looks_like_formula(name) || is_guarded_float(name);
  std::string text = needs_guard ? '\'' + name : name;
  if (text.find_first_of(",;|\" \t\r\n") == std::string::npos) return text;
  std::string cell(csv_write(nullptr, 0, text.data(), text.size()), '\0');
  csv_write(cell.data(), cell.size(), text.data(), text.size());
  return cell;
}

std::string name_in_csv_cell(const std::string& cell) {
  const bool is_guarded =
      cell.starts_with('\'') && (looks_like_formula(cell) || is_guarded_float(cell));
  return is_guarded ? cell.substr(1) : cell;
}

}  // namespace exactmdp
