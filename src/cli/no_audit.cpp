// Takes the place of audit.cpp in a program that is built without the audit.
#include "cli/commands.hpp"
#include "exactmdp/errors.hpp"

namespace exactmdp::cli {

Exit audit_command(Arguments& arguments) {
  static constexpr const char* reason =
      "this program was built without the audit. To add it, call ./run build, or install "
      "RapidCheck and give CMake -DEXACTMDP_BUILD_AUDIT=ON";
  arguments.ignore_all(reason);
  arguments.parse();
  throw InputError(reason);
}

}  // namespace exactmdp::cli
