/// \file
/// Long work that lets other Python threads run, answers Ctrl-C, and does no harm at exit.
#pragma once

#include <chrono>
#include <exception>
#include <functional>
#include <future>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <utility>

#include <pybind11/pybind11.h>

#include "exactmdp/oracle/options.hpp"

namespace exactmdp::python {

namespace py = pybind11;

/// Calls something that takes the GIL. At exit, Python ends a daemon thread that tries to, by
/// unwinding its stack through destructors that need the GIL. So such a thread waits here instead.
auto unless_exiting(const auto& call) {
  try {
    return call();
  } catch (const std::exception&) {
    throw;
  } catch (...) {
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

/// Calls a Python function, in which Python may end this thread.
py::object call(const py::object& function, const py::tuple& arguments);

/// Releases the GIL while it lives.
class GilReleased {
 public:
  GilReleased() = default;
  GilReleased(const GilReleased&) = delete;
  GilReleased& operator=(const GilReleased&) = delete;
  ~GilReleased() {  // NOLINT(bugprone-exception-escape): Python's C functions throw no std::exception.
    unless_exiting([this] { PyEval_RestoreThread(state_); });
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

/// Options whose progress callback takes the GIL now and then, to see whether Ctrl-C was pressed.
OracleOptions interruptible();

/// Calls `work(options)` on this thread, without the GIL. This is for work that borrows from Python,
/// and it answers Ctrl-C only when it reports progress.
auto without_gil(const auto& work) {
  const GilReleased released;
  return work(interruptible());
}

/// Runs a task on another thread, and waits for it. Ctrl-C ends the wait at once, and the task at
/// its next report of progress. Its notes become warnings while it runs.
void run_in_background(std::function<void(const OracleOptions&)> task);

/// Calls `work(options)` by run_in_background(). It may outlive the call, so it must own all it uses.
auto in_background(auto work) {
  using Result = decltype(work(OracleOptions()));
  const auto task =
      std::make_shared<std::packaged_task<Result(const OracleOptions&)>>(std::move(work));
  run_in_background([task](const OracleOptions& options) { (*task)(options); });
  return task->get_future().get();
}

/// Calls `write` in the background. What it writes goes to the file, or without one is returned.
/// A failure to save raises `OSError`, and leaves an existing file as it was.
std::string write_to(const std::optional<std::string>& path,
                     std::function<void(std::ostream&)> write);

}  // namespace exactmdp::python
