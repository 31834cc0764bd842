#include "exactmdp/formats/detail/remarks.hpp"

#include "formats/json/tree.hpp"

namespace exactmdp {

std::map<std::string, std::string> read_json_remarks(std::istream& in) {
  const JsonDocument document(in, {.read_item = [](const JsonValue&, const JsonValue&) {}});
  std::map<std::string, std::string> remarks;
  for (const JsonValue& member : document.root().items) {
    if (!member.is_container() && member.kind != JsonValue::Kind::null)
      remarks.emplace(member.key, member.text);
  }
  return remarks;
}

}  // namespace exactmdp
