#include "python/threads.hpp"

#include <memory>
#include <stdexcept>

namespace exactmdp::python {
namespace {

// Taking the GIL from a busy thread costs milliseconds, so it is taken seldom.
constexpr std::chrono::milliseconds signal_interval{100};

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
  const auto is_abandoned = std::make_shared<std::atomic<bool>>(false);
  std::packaged_task<void()> job([task = std::move(task), is_abandoned] {
    task({.on_progress = [&](const OracleProgress&) {
      if (*is_abandoned) throw std::runtime_error("nobody waits for this work");
    }});
  });
  const std::future<void> finished = job.get_future();
  std::thread worker(std::move(job));
  const auto is_done_soon = [&] {
    const GilReleased released;
    const bool is_done = finished.wait_for(signal_interval) == std::future_status::ready;
    if (is_done) worker.join();
    return is_done;
  };
  while (!is_done_soon()) {
    if (PyErr_CheckSignals() == 0) continue;
    *is_abandoned = true;
    worker.detach();
    throw py::error_already_set();
  }
}

}  // namespace exactmdp::python
