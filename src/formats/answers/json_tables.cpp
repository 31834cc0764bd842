#include "formats/answers/json_tables.hpp"

#include "exactmdp/formats/answer.hpp"
#include "formats/reading.hpp"

namespace exactmdp {

bool is_table_as_text(const JsonValue& value) {
  const std::string_view text = value.text;
  return value.kind == JsonValue::Kind::string &&
         (text.starts_with('[') || text.starts_with('{') || text.starts_with("array("));
}

std::vector<bool> for_each_state_entry(const JsonValue& table, const NameIndex& names,
                                       const std::function<void(State, const JsonValue&)>& read) {
  const Model& model = names.model();
  const bool in_order = table.kind == JsonValue::Kind::array;
  at_line(table.line, [&] {
    if (is_table_as_text(table))
      refuse(
          "{} was saved as text, {}: save it as an array or an object, as NumPy's tolist() gives",
          quote(table.key), quote(table.text));
    if (!table.is_container()) table.refuse(quote(table.key), "an object or an array");
    if (in_order && table.items.size() != model.visible_state_count())
      refuse<MisfitError>("{} has {} entries, and the model has {} states", quote(table.key),
                          table.items.size(), model.visible_state_count());
  });
  State position = 0;
  std::vector<bool> seen(model.state_count());
  for (const JsonValue& entry : table.items) {
    const State state =
        in_order ? position++ : at_line(entry.line, [&] { return names.state(entry.key); });
    const auto place = [&] {
      return fmt::format("line {}: {} at state {}", entry.line, table.key,
                         quote(model.state_name(state)));
    };
    if (seen[state]) refuse("{}: the state is named twice, in two spellings", place());
    seen[state] = true;
    with_context(place, [&] { read(state, entry); });
  }
  return seen;
}

}  // namespace exactmdp
