/// \file
/// Advice on files that users may take for models, and that no reader reads.
#pragma once

#include <string_view>

namespace exactmdp {

/// What to do with a program in PRISM's modelling language.
inline constexpr std::string_view prism_language_advice =
    "this seems to be PRISM's language, which describes a model without listing it: "
    "run \"prism FILE -exportmodel model.all\", and give model.tra";

/// What to do with PRISM's file of several sections.
inline constexpr std::string_view prism_combined_advice =
    "this seems to be PRISM's combined file (.pexp), which is not read: "
    "export with \"-exportmodel model.umb\" instead";

/// What a file with this lower-case extension seems to be, and what to do. Empty if it is unknown.
std::string_view advice_on_extension(std::string_view extension);

}  // namespace exactmdp
