#include "exactmdp/judge/answer.hpp"

#include <algorithm>
#include <utility>

#include "exactmdp/support/detail/wording.hpp"

namespace exactmdp {

void note_state_order(Answer& answer, const Model& model) {
  const std::vector<std::string>& names = model.shape().state_names;
  const auto is_numbered = [&](State state) { return names[state] == std::to_string(state); };
  if (names.empty() || std::ranges::all_of(model.visible_states(), is_numbered)) return;
  std::string note = "Entries without a state's name were read in the order " + quote_all(names);
  if (std::ranges::count(answer.notes, note) == 0) answer.notes.push_back(std::move(note));
}

}  // namespace exactmdp
