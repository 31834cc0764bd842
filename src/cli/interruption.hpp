/// \file
/// Ctrl-C for work that has something to clean up.
#pragma once

#include <functional>
#include <iosfwd>

namespace exactmdp::cli {

/// Runs `work` with SIGINT, SIGTERM and SIGHUP put off. If one came, it ends the program once the
/// work's destructors have run.
void run_with_cleanup(const std::function<void()>& work);

/// Abandons the work of run_with_cleanup() if a signal has come.
void stop_if_interrupted();

/// Has `write` write to `out`, with stop_if_interrupted() before each piece.
void write_until_interrupted(std::ostream& out, const std::function<void(std::ostream&)>& write);

}  // namespace exactmdp::cli
