#include "python/threads.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <sstream>
#include <stdexcept>
#include <vector>

#include "exactmdp/errors.hpp"
#include "exactmdp/formats/detail/replace_file.hpp"
#include "exactmdp/support/detail/float_environment.hpp"

namespace exactmdp::python {
namespace {

// Taking the GIL from a busy thread costs milliseconds, so it is taken seldom.
constexpr std::chrono::milliseconds signal_interval{100};

/// What a task in the background and the thread that waits for it tell each other.
struct Line {
  std::atomic<bool> is_abandoned = false;
  std::mutex mutex;  // For the notes.
  std::vector<std::string> notes;

  /// Needs the GIL. Returns false if a warning was raised as an error.
  bool warn_of_notes() {
    std::unique_lock lock(mutex);
    const std::vector<std::string> taken = std::exchange(notes, {});
    lock.unlock();
    return std::ranges::none_of(taken, [](const std::string& note) {
      return unless_exiting([&] { return PyErr_WarnEx(PyExc_RuntimeWarning, note.c_str(), 1); });
    });
  }
};

}  // namespace

py::object call(const py::object& function, const py::tuple& arguments) {
  PyObject* const result =
      unless_exiting([&] { return PyObject_CallObject(function.ptr(), arguments.ptr()); });
  if (result == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(result);
}

OracleOptions interruptible() {
  using Clock = std::chrono::steady_clock;
  return {.on_progress = [due = Clock::now() + signal_interval](const OracleProgress&) mutable {
    if (Clock::now() < due) return;
    unless_exiting([] {
      const py::gil_scoped_acquire held;
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    });
    due = Clock::now() + signal_interval;
  }};
}

void run_in_background(std::function<void(const OracleOptions&)> task) {
  const auto line = std::make_shared<Line>();
  std::packaged_task<void()> job([task = std::move(task), line] {
    const DefaultFloatEnvironment environment;
    const auto stop_if_abandoned = [&](const OracleProgress&) {
      if (line->is_abandoned) throw std::runtime_error("nobody waits for this work");
    };
    const auto add_note = [&](std::string_view note) {
      const std::lock_guard lock(line->mutex);
      line->notes.emplace_back(note);
    };
    task({.on_progress = stop_if_abandoned, .on_note = add_note});
  });
  const std::future<void> finished = job.get_future();
  std::thread worker(std::move(job));
  const auto is_done_soon = [&] {
    const GilReleased released;
    const bool is_done = finished.wait_for(signal_interval) == std::future_status::ready;
    if (is_done) worker.join();
    return is_done;
  };
  for (bool is_done = false; !is_done;) {
    is_done = is_done_soon();
    if (line->warn_of_notes() && (is_done || PyErr_CheckSignals() == 0)) continue;
    line->is_abandoned = true;
    if (!is_done) worker.detach();
    throw py::error_already_set();
  }
}

std::string write_to(const std::optional<std::string>& path,
                     std::function<void(std::ostream&)> write) {
  try {
    return in_background([path, write = std::move(write)](const OracleOptions&) {
      std::ostringstream out;
      path ? replace_file(*path, write) : write(out);
      return std::move(out).str();
    });
  } catch (const InputError& error) {
    if (!path) throw;
    PyErr_SetString(PyExc_OSError, error.what());
    throw py::error_already_set();
  }
}

}  // namespace exactmdp::python
