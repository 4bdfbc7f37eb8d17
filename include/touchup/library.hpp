// The version, the limits, the names of routes and stages, files, and the log.

#pragma once

#include <memory>
#include <string_view>

#include "enums.hpp"
#include "handle.hpp"
#include "span.hpp"

namespace touchup {

// Of the library that is running, packed like TOUCHUP_VERSION.
inline std::uint32_t version() noexcept {
    return touchup_version();
}

// The same as "major.minor.patch".
inline std::string_view version_string() noexcept {
    return touchup_version_string();
}

// Ends every renderer's idle worker threads, as before a fork. They start again when they are needed.
inline Result<> stop_idle_threads() {
    return touchup_threads_stop_idle();
}

// For `limit`.
inline std::vector<std::string> limit_names() {
    std::vector<std::string> names;
    for (std::uint32_t index = 0; const char *name = touchup_limit_name(index); index++) names.emplace_back(name);
    return names;
}

// The most that is accepted.
inline Result<double> limit(const std::string &name) {
    double value = 0;
    TOUCHUP_TRY(detail::check_no_nul(name, "name"));
    TOUCHUP_TRY(Result<>(touchup_limit_get(name.c_str(), &value)));
    return value;
}

// For Renderer::set_route.
inline std::vector<std::string> route_names() {
    std::vector<std::string> names;
    for (std::uint32_t index = 0; const char *name = touchup_route_name(index); index++) names.emplace_back(name);
    return names;
}

// Empty if no GPU stage has this id.
inline std::string_view stage_name(std::uint32_t id) noexcept {
    const char *name = touchup_stage_name(id);
    return name ? name : "";
}

// Saves bytes, such as an encoded scene. If it fails, a file that was there is left as it was.
inline Result<> write_file(const std::string &file_name, Span<const std::uint8_t> bytes) {
    TOUCHUP_TRY(detail::check_no_nul(file_name, "file_name"));
    return touchup_file_write(file_name.c_str(), bytes.data(), bytes.size());
}

// Sends the whole process's log to `callback(LogLevel, std::string_view)`, a lambda or another function object.
//
// It is not copied, so it must last until it is replaced and the calls in progress have returned. It may run on
// several threads at once. If it throws, the program terminates.
template <class Callback> Result<> set_log_callback(Callback &callback, LogLevel max_level = LogLevel::Warning) {
    const auto forward = [](std::uint32_t level, const char *message, void *user_data) noexcept {
        (*static_cast<Callback *>(user_data))(static_cast<LogLevel>(level), std::string_view(message));
    };
    void *user_data = const_cast<std::remove_const_t<Callback> *>(std::addressof(callback));
    return touchup_log_set_callback(forward, detail::number(max_level), user_data);
}

// Turns the log off, as it is at first.
inline Result<> clear_log_callback() {
    return touchup_log_set_callback(nullptr, TOUCHUP_LOG_LEVEL_ERROR, nullptr);
}

} // namespace touchup
