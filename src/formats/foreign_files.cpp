#include "formats/foreign_files.hpp"

#include <algorithm>
#include <vector>

namespace exactmdp {

std::string_view advice_on_extension(std::string_view extension) {
  struct Kind {
    std::vector<std::string_view> extensions;
    std::string_view advice;
  };
  static const std::vector<Kind> kinds{
      {{".nm", ".pm", ".sm", ".prism"}, prism_language_advice},
      {{".pexp"}, prism_combined_advice},
      {{".lab", ".srew", ".trew", ".sta"},
       "this seems to be a companion of a PRISM model: give the .tra file beside it"},
      {{".jani"},
       "this seems to be JANI, which describes a model without listing it: "
       "run \"storm --jani FILE --buildfull --exportbuild model.drn\", and give model.drn"},
      {{".rddl", ".pddl", ".ppddl", ".spudd", ".pomdpx"},
       "this seems to be a factored model: list its transitions as CSV or JSON"},
      {{".xlsx", ".xls", ".ods"}, "this seems to be a workbook: save its sheet as CSV"},
      {{".npy", ".npz", ".mat", ".pkl", ".pickle"},
       "this seems to hold arrays: load them in Python, and give them to the exactmdp package"},
  };
  for (const Kind& kind : kinds) {
    if (std::ranges::count(kind.extensions, extension) > 0) return kind.advice;
  }
  return {};
}

}  // namespace exactmdp
