#include "formats/cassandra/document.hpp"
#include "formats/other_tools.hpp"
#include "formats/text_lines.hpp"

namespace exactmdp::cassandra {
namespace {

bool starts_like_number(std::string_view token) {
  return token.substr(0, 1).find_first_of("0123456789+-.") == 0;
}

/// The length of a word's first token. No space need come before a colon, between a wildcard and a
/// number, or between a number and the sign of the next.
std::size_t token_length(std::string_view word) {
  if (word.starts_with(':') || (word.starts_with('*') && starts_like_number(word.substr(1))))
    return 1;
  const std::size_t length = std::min(word.size(), word.find(':'));
  if (!starts_like_number(word)) return length;
  for (std::size_t i = 1; i < length; ++i) {
    if ((word[i] == '-' || word[i] == '+') && word[i - 1] != 'e' && word[i - 1] != 'E') return i;
  }
  return length;
}

/// Reads one token ahead. Line ends mean nothing, and `#` starts a comment.
class Tokens {
 public:
  explicit Tokens(std::istream& in) : lines_(in, "#") {}

  /// The next token, which is empty at the end of the file. It lasts until the one after is read.
  std::string_view peek() {
    while (word_.empty()) {
      word_ = take_word(rest_);
      if (!word_.empty()) break;
      if (!lines_.next()) return {};
      rest_ = lines_.text().substr(0, lines_.text().find('#'));
    }
    return word_.substr(0, token_length(word_));
  }

  std::string take() {
    std::string token(peek());
    word_.remove_prefix(token.size());
    line_ = lines_.number();
    return token;
  }

  /// Takes a token, and the one after it too if it is only a sign.
  std::string take_with_sign() {
    const std::string token = take();
    return token == "-" || token == "+" ? token + take() : token;
  }

  /// Takes the next token if it is this one.
  bool accept(std::string_view token) {
    if (peek() != token) return false;
    take();
    return true;
  }

  void expect_colon() {
    if (const std::string token = take(); token != ":")
      refuse("a colon must come before {}", quote(token));
  }

  /// Whether a list ends here, at a keyword or at the end of the file.
  bool at_keyword() {
    static constexpr std::array<std::string_view, 10> keywords{
        "", "discount", "values", "states", "actions", "observations", "start", "T", "O", "R"};
    return std::ranges::find(keywords, peek()) != keywords.end();
  }

  /// The line of the last token that was taken.
  [[nodiscard]] Place line() const { return line_; }

 private:
  TextLines lines_;
  std::string_view rest_;  // Of the line.
  std::string_view word_;  // What remains of the word in which the next token starts.
  Place line_ = 1;
};

[[noreturn]] void refuse_unknown(std::string_view token) {
  if (starts_like_number(token)) refuse("{} is one number too many", quote(token));
  // Programs in PRISM's language are sometimes named .mdp or .pomdp too.
  const bool is_prism = token.starts_with("//") || token == "mdp" || token == "pomdp" ||
                        token == "dtmc" || token == "module" || token == "const";
  refuse("{} is not a keyword such as states, T or R{}{}", quote(token), is_prism ? "; " : "",
         is_prism ? prism_language_advice : "");
}

[[noreturn]] void refuse_keyword(std::string_view keyword) {
  refuse("{} is a keyword: it needs a colon, and cannot be a name", quote(keyword));
}

class Parser {
 public:
  Parser(std::istream& in, Document& document) : tokens_(in), file_(document) {}

  void parse() {
    while (!tokens_.peek().empty()) {
      with_context([this] { return fmt::format("line {}", tokens_.line()); },
                   [this] { parse_statement(); });
    }
    require_dimensions();
  }

 private:
  void parse_statement() {
    const bool known = tokens_.at_keyword();
    const std::string keyword = tokens_.take();
    if (!known) refuse_unknown(keyword);
    const std::string_view next = tokens_.peek();
    if (next != ":" && (keyword != "start" || (next != "include" && next != "exclude")))
      refuse_keyword(keyword);
    if (keyword == "start") return parse_start();
    tokens_.expect_colon();
    if (keyword.size() > 1) return parse_preamble(keyword);
    require_dimensions();
    has_entries_ = true;
    if (keyword == "R") return parse_reward();
    if (keyword == "T") return parse_probabilities(file_.transitions);
    if (file_.observations.size == 0) refuse("O needs observations in the preamble");
    parse_probabilities(file_.observation_rows);
  }

  void require_dimensions() const {
    if (file_.states.size == 0 || file_.actions.size == 0)
      refuse("the preamble must first give the states and the actions");
  }

  /// If a line of the preamble is repeated, the last one holds.
  void parse_preamble(const std::string& keyword) {
    if (keyword == "discount") {
      file_.discount = number()->value;
    } else if (keyword == "values") {
      const std::string kind = tokens_.take();
      if (kind != "reward" && kind != "rewards" && kind != "cost" && kind != "costs")
        refuse("the values must be reward or cost, not {}", quote(kind));
      file_.objective = kind.starts_with("cost") ? Objective::min : Objective::max;
    } else {
      if (has_entries_) refuse("{} must come before the entries", quote(keyword));
      if (has_start_ && keyword == "states") refuse("the states must come before the start");
      parse_dimension(keyword == "states"    ? file_.states
                      : keyword == "actions" ? file_.actions
                                             : file_.observations);
      require_within_limit(std::uint64_t{file_.states.size} * file_.actions.size,
                           "state-action pairs");
    }
  }

  void parse_dimension(Dimension& dimension) {
    dimension.names = {};
    std::uint64_t size = 0;
    if (starts_like_number(tokens_.peek())) {
      size = parse_count(tokens_.take(), "the count");
    } else {
      for (; !tokens_.at_keyword(); ++size) {
        const std::string name = tokens_.take();
        if (starts_like_number(name) || name == "*" || name == ":")
          refuse("{} cannot be a name", quote(name));
        if (dimension.names.intern(name) != size) refuse("{} is listed twice", quote(name));
      }
    }
    if (size == 0 && !tokens_.peek().empty() && tokens_.at_keyword()) {
      const std::string keyword = tokens_.take();
      if (tokens_.peek() != ":") refuse_keyword(keyword);
    }
    if (size == 0) refuse("there must be at least one {}", dimension.noun);
    require_within_limit(size, std::string(dimension.noun) + 's');
    dimension.size = static_cast<Index>(size);
  }

  static Index index_of(const std::string& token, const Dimension& dimension) {
    if (const auto named = dimension.names.find(token)) return *named;
    if (!as_count(token)) refuse("there is no {} {}", dimension.noun, quote(token));
    return static_cast<Index>(
        parse_index(token, std::string("the ") + dimension.noun, dimension.size));
  }

  Index index(const Dimension& dimension) {
    return tokens_.accept("*") ? every : index_of(tokens_.take(), dimension);
  }

  const WrittenNumber* number_of(const std::string& text) {
    const auto known = file_.numbers.find(text);
    if (known != file_.numbers.end()) return &known->second;
    return &(file_.numbers[text] = parse_written_number(text));
  }

  const WrittenNumber* number() {
    if (tokens_.at_keyword()) refuse("the entry has too few numbers");
    return number_of(tokens_.take_with_sign());
  }

  const WrittenNumber* share_of(std::size_t count) { return number_of(fmt::format("1/{}", count)); }

  void parse_start() {
    require_dimensions();
    if (has_entries_) refuse("the start must come before the entries");
    if (std::exchange(has_start_, true)) refuse("the start comes twice");
    const bool exclude = tokens_.accept("exclude");
    const bool is_list = exclude || tokens_.accept("include");
    tokens_.expect_colon();
    if (!is_list && tokens_.accept("uniform")) return;
    std::vector<std::string> words;
    while (!tokens_.at_keyword()) {
      if (words.size() == 2 * std::size_t{file_.states.size} + 100)
        refuse("the start has far more entries than there are states");
      words.push_back(tokens_.take_with_sign());
    }
    if (words.empty()) refuse("the start is empty");

    const bool is_index = words.size() == 1 && (file_.states.size > 1 || words[0] == "0");
    if (!is_list && !is_index && starts_like_number(words[0])) return parse_start_vector(words);
    std::set<Index> listed;
    for (const std::string& word : words) listed.insert(index_of(word, file_.states));
    const std::size_t count = exclude ? file_.states.size - listed.size() : listed.size();
    if (count == 0) refuse("the start excludes every state");
    const WrittenNumber* share = share_of(count);
    for (Index state = 0; state < file_.states.size; ++state) {
      if (listed.contains(state) != exclude) file_.start[state] = share;
    }
  }

  void parse_start_vector(const std::vector<std::string>& words) {
    if (words.size() != file_.states.size)
      refuse("the start has {} numbers for {} states", words.size(), file_.states.size);
    for (Index state = 0; state < file_.states.size; ++state) {
      const WrittenNumber* probability = number_of(words[state]);
      if (!probability->value.is_zero()) file_.start[state] = probability;
    }
    if (file_.start.empty()) refuse("the start gives every state the probability 0");
  }

  void parse_probabilities(ProbabilityRules& table) {
    const Dimension& columns = table.columns;
    const bool is_square = &columns == &file_.states;
    const Index action = index(file_.actions);
    const bool one_row = tokens_.accept(":");
    const Index state = one_row ? index(file_.states) : every;
    if (one_row && tokens_.accept(":")) {
      const Index column = index(columns);
      const WrittenNumber* probability = number();
      table.set(action, state, column, probability, tokens_.line());
    } else if (tokens_.accept("uniform")) {
      table.fill(action, state, {.everywhere = share_of(columns.size)}, tokens_.line());
    } else if (is_square && !one_row && tokens_.accept("identity")) {
      table.fill(action, state, {.on_diagonal = number_of("1")}, tokens_.line());
    } else if (is_square && one_row && tokens_.accept("reset")) {
      ProbabilityRules::Fill fill{.copy = &file_.start};
      if (file_.start.empty()) fill = {.everywhere = share_of(columns.size)};
      table.fill(action, state, fill, tokens_.line());
    } else if (one_row) {
      parse_row(table, action, state);
    } else {
      for (Index row = 0; row < file_.states.size; ++row) parse_row(table, action, row);
    }
  }

  void parse_row(ProbabilityRules& table, Index action, Index state) {
    table.fill(action, state, {}, tokens_.line());
    for (Index column = 0; column < table.columns.size; ++column) {
      const WrittenNumber* probability = number();
      if (!probability->value.is_zero())
        table.set(action, state, column, probability, tokens_.line());
    }
  }

  /// Reads the indices that are given, then a number for each combination of the others.
  void parse_reward() {
    const bool is_pomdp = file_.observations.size > 0;
    const std::array dimensions{&file_.actions, &file_.states, &file_.states, &file_.observations};
    const std::size_t rank = is_pomdp ? 4 : 3;
    RewardRules::Cell cell{index(file_.actions), every, every, every};
    std::size_t given = 1;
    for (; given < rank && tokens_.accept(":"); ++given) cell[given] = index(*dimensions[given]);
    // Published MDPs have a fourth index too, which can only be the wildcard.
    if (!is_pomdp && tokens_.accept(":") && !tokens_.accept("*"))
      refuse("R names an observation, but the preamble has none");
    if (given + 2 < rank) refuse("in a POMDP, R needs a state after the action");

    std::fill(cell.begin() + given, cell.begin() + rank, 0);
    for (;;) {
      file_.rewards.set(cell, &number()->value);
      std::size_t place = rank;
      while (place > given && ++cell[place - 1] == dimensions[place - 1]->size) cell[--place] = 0;
      if (place == given) return;
    }
  }

  Tokens tokens_;
  Document& file_;
  bool has_start_ = false;
  bool has_entries_ = false;
};

}  // namespace

Document::Document(std::istream& in) {
  Parser(in, *this).parse();
}

}  // namespace exactmdp::cassandra
