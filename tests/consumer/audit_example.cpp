// Links exactmdp::exactmdp alone, which brings the audit with it.
#include <vector>

#include <exactmdp/audit/answers.hpp>
#include <exactmdp/audit/audit.hpp>

int main() {
  using namespace exactmdp;
  const auto answer_zeros = [](const Model& model) {
    return values_answer(model, std::vector<double>(model.state_count()));
  };
  return audit(answer_zeros).passed() ? 1 : 0;
}
