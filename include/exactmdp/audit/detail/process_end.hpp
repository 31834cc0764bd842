/// \file
/// Words for a solver's process that ended without an answer. `status` is its wait status.
#pragma once

#include <string>
#include <string_view>

namespace exactmdp {

/// Such as `exited with status 1`.
std::string describe_end(int status);

/// The cause of the finding. A program's last words on standard error mostly say why it failed, as
/// the last line of a traceback does. Without them it is the status or the signal.
std::string cause_of_end(int status, std::string_view errors = {});

}  // namespace exactmdp
