// RapidJSON gives each number's text, and yet refuses one that no double holds. This macro is its
// documented hook for errors, and passes that one over. The parser's count of an exponent may then
// overflow, so this file is compiled on its own, with -fwrapv.
#define RAPIDJSON_PARSE_ERROR_NORETURN(code, offset) \
  if ((code) != kParseErrorNumberTooBig) SetParseError(code, offset)
#define RAPIDJSON_NAMESPACE exactmdp_rapidjson_reader  // No other code may share that parser.

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <utility>
#include <vector>

#include <rapidjson/reader.h>

#include "exactmdp/model/detail/normal_form.hpp"
#include "exactmdp/support/detail/parallel.hpp"
#include "formats/json/tree.hpp"
#include "formats/reading.hpp"

namespace exactmdp {
namespace {

namespace rapidjson = RAPIDJSON_NAMESPACE;

/// Holds the part of a file that is being parsed. It has room for the longest token, but touches
/// only as much memory as one needs.
class Buffer {
 public:
  static constexpr std::ptrdiff_t block_size = 1 << 16;

  explicit Buffer(std::istream& in) : in_(in) {}

  [[nodiscard]] char* begin() const { return bytes_.get(); }

  /// Reads a block to a place, and returns its end. The file ends with a zero byte.
  [[gnu::noinline]] char* fill(char* place, Place line) {
    if (place > begin() + max_line_length)
      refuse_line(line, "a value is longer than the limit of {} bytes", max_line_length);
    const std::string_view block = read_some(in_, {place, block_size});
    if (block.find('\0') != block.npos) refuse(not_utf8_advice);
    if (block.empty()) *place++ = '\0';
    return place + block.size();
  }

 private:
  std::istream& in_;
  std::unique_ptr<char[]> bytes_ =
      std::make_unique_for_overwrite<char[]>(max_line_length + block_size);
};

/// RapidJSON's stream for parsing in place, which fixes the names here and in TreeBuilder.
/// A token never moves, so the buffer is reused only between two of them.
class Stream {
 public:
  using Ch = char;

  explicit Stream(Buffer& buffer)
      : buffer_(&buffer), next_(buffer.begin()), end_(buffer.fill(next_, 1)) {
    if (!rest_from(0).starts_with(byte_order_mark)) return;
    for (std::size_t i = 0; i < byte_order_mark.size(); ++i) Take();
  }

  [[nodiscard]] char Peek() const { return *next_; }
  char Take() {
    const char byte = *next_;
    if (++next_ == end_) end_ = buffer_->fill(end_, line_);
    return byte;
  }
  [[nodiscard]] std::size_t Tell() const { return next_ - buffer_->begin(); }
  char* PutBegin() { return put_ = next_; }
  /// Before any escape, a byte already lies in its place, and no one needs the final zero.
  /// Storing them would stall the copy that follows.
  void Put(char byte) {
    if (++put_ != next_) put_[-1] = byte;
  }
  std::size_t PutEnd(const char* begin) const { return put_ - begin; }

  /// The parser calls this between any two tokens.
  void skip_white_space() {
    for (;; Take()) {
      if (next_ - buffer_->begin() > Buffer::block_size) [[unlikely]] {
        end_ = std::copy(next_, end_, buffer_->begin());
        next_ = buffer_->begin();
      }
      const char byte = Peek();
      if (byte > ' ' || (byte != ' ' && byte != '\n' && byte != '\r' && byte != '\t')) return;
      if (byte == '\n') ++line_;
    }
  }

  [[nodiscard]] Place line() const { return line_; }
  /// What has been read beyond a position that Tell() gave for the latest token.
  [[nodiscard]] std::string_view rest_from(std::size_t position) const {
    return {buffer_->begin() + position, end_};
  }

 private:
  Buffer* buffer_;
  char* next_;
  char* end_;
  char* put_ = nullptr;
  Place line_ = 1;
};

void require_distinct_keys(std::span<const JsonValue> members) {
  // Keys that are numbers in their order need no sorting, and nor do the few of a transition.
  const auto rank = [](const JsonValue& x) { return std::pair(x.key.size(), x.key); };
  const auto is_repeat = [&](const JsonValue& x) {
    return std::ranges::find(members.data(), &x, x.key, &JsonValue::key) != &x;
  };
  if (members.size() <= 8
          ? std::ranges::none_of(members, is_repeat)
          : std::ranges::adjacent_find(members, std::greater_equal{}, rank) == members.end())
    return;
  using KeyAndLine = std::pair<std::string_view, Place>;
  std::vector<KeyAndLine> sorted;
  sorted.reserve(members.size());
  for (const JsonValue& member : members) sorted.emplace_back(member.key, member.line);
  std::ranges::sort(sorted);
  const auto twice = std::ranges::adjacent_find(sorted, {}, &KeyAndLine::first);
  if (twice != sorted.end())
    refuse_line(twice[1].second, "the key {} is given twice", quote(twice->first));
}

/// Items on their way to JsonReading::read_item, each after its container.
struct Batch {
  static constexpr std::size_t full = 1 << 19;  // Bytes.

  std::vector<std::pair<JsonValue, JsonValue>> items;
  std::size_t bytes = 0;
  std::unique_ptr<char[]> first_block = std::make_unique_for_overwrite<char[]>(2 * full);
  std::pmr::monotonic_buffer_resource memory{first_block.get(), 2 * full};
};

/// Turns the parser's events into values.
class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
 public:
  using Kind = JsonValue::Kind;
  using Memory = std::pmr::monotonic_buffer_resource;

  TreeBuilder(const Stream& stream, const JsonReading& reading, Memory& memory)
      : stream_(stream), reading_(reading), lasting_(memory) {}

  bool Null() { return add(Kind::null, "null"); }
  bool Bool(bool value) { return add(Kind::boolean, value ? "true" : "false"); }
  bool RawNumber(const char* first, std::size_t size, bool /*copy*/) {
    const std::string_view text(first, size);
    // RapidJSON also takes words such as Inf and NaN.5, which no one writes.
    const bool is_word = text[text.starts_with('-') ? 1 : 0] > '9';
    if (is_word && text != "NaN" && text != "Infinity" && text != "-Infinity")
      refuse_line(line(), "this is not valid JSON: {} is no value", quote(text));
    return add(Kind::number, text);
  }
  bool String(const char* first, std::size_t size, bool /*copy*/) {
    return add(Kind::string, checked({first, size}));
  }
  bool Key(const char* first, std::size_t size, bool /*copy*/) {
    key_ = copy_of(checked({first, size}), open_.size() == 2 ? lasting_ : memory());
    return true;
  }
  bool StartObject() { return open(Kind::object); }
  bool StartArray() { return open(Kind::array); }
  bool EndObject(std::size_t /*count*/) {
    require_distinct_keys(open_items());
    return close();
  }
  bool EndArray(std::size_t /*count*/) { return close(); }

  [[nodiscard]] const JsonValue& root() const { return stack_.front(); }

  /// Waits for the earlier batch, and has this one read while the parser fills the other.
  void hand_on(bool is_last) {
    // After an error, nothing more is read.
    auto items = std::exchange(filling_->items, {});
    filling_->items.reserve(items.size());
    if (reading_batch_.valid()) reading_batch_.get();
    auto read = [this, items = std::move(items)] {
      for (const auto& [container, item] : items) reading_.read_item(container, item);
    };
    if (is_last) return read();
    reading_batch_ = meanwhile(std::move(read));
    filling_ = &batches_[filling_ == batches_.data() ? 1 : 0];
    filling_->memory.release();
    filling_->bytes = 0;
  }

 private:
  struct OpenContainer {
    std::size_t position;  // In stack_, where its items follow it.
    std::size_t item_count = 0;
  };

  [[nodiscard]] Place line() const { return stream_.line(); }
  [[nodiscard]] bool is_in_passing_item() const { return hands_on_ && open_.size() >= 2; }
  Memory& memory() { return is_in_passing_item() ? filling_->memory : lasting_; }
  std::span<const JsonValue> open_items() {
    return std::span(stack_).subspan(open_.back().position + 1);
  }

  std::string_view checked(std::string_view text) const {
    if (!is_ascii(text) && !is_unicode(text)) refuse_line(line(), not_utf8_advice);
    return text;
  }

  static std::string_view copy_of(std::string_view text, Memory& memory) {
    if (text.empty()) return {};
    char* const copy = static_cast<char*>(memory.allocate(text.size(), 1));
    return {copy, text.copy(copy, text.size())};
  }

  void start_value(Kind kind, std::string_view text) {
    if (++held_ > reading_.expected_values + max_extra_entries)
      refuse_line(line(), "there are more than {} values that the model has no use for",
                  max_extra_entries);
    if (!open_.empty() && stack_[open_.back().position].kind == Kind::array) {
      const fmt::format_int index(open_.back().item_count);
      key_ = copy_of({index.data(), index.size()}, memory());
    }
    JsonValue& value = stack_.emplace_back();
    value.kind = kind;
    value.line = line();
    value.key = key_;
    value.text = copy_of(text, memory());
    filling_->bytes += sizeof value + key_.size() + text.size();
  }

  bool end_value() {
    if (open_.empty()) return true;
    const JsonValue& container = stack_[open_.back().position];
    const std::size_t count = ++open_.back().item_count;
    // Checking at each doubling keeps repeated keys from filling the memory.
    if (count >= 1024 && std::has_single_bit(count) && container.kind == Kind::object)
      require_distinct_keys(open_items());
    if (!hands_on_ || open_.size() != 2) return true;
    JsonValue& item = stack_.back();
    filling_->items.emplace_back(container, item);
    item.text = {};
    item.items = {};
    if (container.kind == Kind::array) stack_.pop_back();
    if (filling_->bytes >= Batch::full) hand_on(false);
    held_ = held_before_items_;
    return true;
  }

  bool add(Kind kind, std::string_view text) {
    start_value(kind, text);
    return end_value();
  }

  bool open(Kind kind) {
    if (open_.size() == max_json_depth)
      refuse_line(line(), "the nesting is deeper than the limit of {}", max_json_depth);
    const std::size_t held = held_;
    start_value(kind, {});
    if (open_.size() == 1) {
      hands_on_ = reading_.read_item && reading_.only_of.value_or(key_) == key_;
      held_before_items_ = held;
    }
    open_.push_back({stack_.size() - 1});
    return true;
  }

  bool close() {
    const std::span<const JsonValue> items = open_items();
    const std::size_t position = open_.back().position;
    open_.pop_back();
    if (!items.empty()) {
      auto* copy = std::pmr::polymorphic_allocator<JsonValue>(&memory()).allocate(items.size());
      stack_[position].items = {copy, std::uninitialized_copy(items.begin(), items.end(), copy)};
    }
    stack_.resize(position + 1);
    return end_value();
  }

  const Stream& stream_;
  const JsonReading& reading_;
  Memory& lasting_;
  std::array<Batch, 2> batches_;
  Batch* filling_ = batches_.data();
  std::future<void> reading_batch_;  // It waits for its thread, so it is destroyed before them.
  std::vector<JsonValue> stack_;
  std::vector<OpenContainer> open_;
  std::string_view key_;
  bool hands_on_ = false;  // Whether read_item receives the items of the root's open member.
  std::size_t held_ = 0;
  std::size_t held_before_items_ = 0;
};

/// What is wrong, given the text from the place of the error on.
std::string describe(rapidjson::ParseErrorCode error, std::string_view rest) {
  using enum rapidjson::ParseErrorCode;
  if (rest.starts_with('\0')) return "unexpected end of input";
  if (!is_ascii(rest.substr(0, 1)))
    return "only ASCII may stand here, so no curly quote, no-break space or typographic minus";
  const std::string at = ", at " + quote(rest.substr(0, rest.find_first_of({"\r\n\0", 3}, 1)));
  switch (error) {
    case kParseErrorDocumentRootNotSingular:
      return "the document has ended" + at;
    case kParseErrorObjectMissName:
      return "a key in double quotes must come next" + at;
    case kParseErrorObjectMissColon:
      return "a colon must come next" + at;
    case kParseErrorObjectMissCommaOrCurlyBracket:
      return "a comma or } must come next" + at;
    case kParseErrorArrayMissCommaOrSquareBracket:
      return "a comma or ] must come next" + at;
    case kParseErrorNumberMissFraction:
    case kParseErrorNumberMissExponent:
      return "a digit must come next" + at;
    case kParseErrorValueInvalid:
      return "there is no such value" + at;
    default:
      return "a string is not closed, or has a control character or a bad escape" + at;
  }
}

}  // namespace
}  // namespace exactmdp

template <>
inline void RAPIDJSON_NAMESPACE::SkipWhitespace(exactmdp::Stream& is) {
  is.skip_white_space();
}

/// The parser works on a copy of the stream, and finds the start of a number in the original.
template <>
struct RAPIDJSON_NAMESPACE::StreamTraits<exactmdp::Stream> {
  enum : std::uint8_t { copyOptimization = 1 };
};

exactmdp::JsonDocument::JsonDocument(std::istream& in, const JsonReading& reading) {
  Buffer buffer(in);
  Stream stream(buffer);
  TreeBuilder builder(stream, reading, memory_);
  constexpr unsigned flags = rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag |
                             rapidjson::kParseNanAndInfFlag;
  rapidjson::ParseResult result;
  try {
    result = rapidjson::Reader().Parse<flags>(stream, builder);
  } catch (const InputError&) {
    builder.hand_on(true);  // An error in an earlier item comes first.
    throw;
  }
  builder.hand_on(true);
  if (result.Code() == rapidjson::kParseErrorDocumentEmpty) refuse("the file is empty");
  if (result.IsError())
    refuse_line(stream.line(), "this is not valid JSON: {}",
                describe(result.Code(), stream.rest_from(result.Offset())));
  root_ = builder.root();
}
