/// \file
/// The subcommands, each in a file of its name. main.cpp lists them.
#pragma once

#include "cli/arguments.hpp"

namespace exactmdp::cli {

Exit solve_command(Arguments& arguments);
Exit evaluate_command(Arguments& arguments);
Exit verify_command(Arguments& arguments);
Exit judge_command(Arguments& arguments);
Exit convert_command(Arguments& arguments);
Exit generate_command(Arguments& arguments);
Exit audit_command(Arguments& arguments);

}  // namespace exactmdp::cli
