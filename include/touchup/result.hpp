// How calls report failure, with or without exceptions.

#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <optional>
#include <string>
#include <utility>

#include "../touchup.h"

// Returns from the enclosing function, which gives a Result of any type, if this Result is a failure.
#define TOUCHUP_TRY(...)                                                                             \
    do {                                                                                             \
        if (const auto &touchup_tried = (__VA_ARGS__); !touchup_tried) return touchup_tried.error(); \
    } while (false)

namespace touchup {

enum class Status : std::uint32_t {
    Ok = TOUCHUP_STATUS_OK,
    InvalidArgument = TOUCHUP_STATUS_INVALID_ARGUMENT,
    NullPointer = TOUCHUP_STATUS_NULL_POINTER,
    NullHandle = TOUCHUP_STATUS_NULL_HANDLE,
    StaleHandle = TOUCHUP_STATUS_STALE_HANDLE,
    WrongKind = TOUCHUP_STATUS_WRONG_KIND,
    WrongOwner = TOUCHUP_STATUS_WRONG_OWNER,
    BufferTooSmall = TOUCHUP_STATUS_BUFFER_TOO_SMALL,
    LimitExceeded = TOUCHUP_STATUS_LIMIT_EXCEEDED,
    InvalidFont = TOUCHUP_STATUS_INVALID_FONT,
    InvalidData = TOUCHUP_STATUS_INVALID_DATA,
    VersionMismatch = TOUCHUP_STATUS_VERSION_MISMATCH,
    NoDevice = TOUCHUP_STATUS_NO_DEVICE,
    OutOfMemory = TOUCHUP_STATUS_OUT_OF_MEMORY,
    DeviceLost = TOUCHUP_STATUS_DEVICE_LOST,
    Timeout = TOUCHUP_STATUS_TIMEOUT,
    Io = TOUCHUP_STATUS_IO,
    Internal = TOUCHUP_STATUS_INTERNAL,
    Unsupported = TOUCHUP_STATUS_UNSUPPORTED,
    WindowLost = TOUCHUP_STATUS_WINDOW_LOST,
    Cancelled = TOUCHUP_STATUS_CANCELLED,
};

// Such as "TOUCHUP_STATUS_OK".
inline const char *status_name(Status status) noexcept {
    return touchup_status_name(static_cast<std::uint32_t>(status));
}

// A failure. It keeps its message, whatever fails later.
class Error : public std::exception {
  public:
    Error(Status status, std::string message) : status_(status), message_(std::move(message)) {}

    Status status() const noexcept {
        return status_;
    }
    const char *what() const noexcept override {
        return message_.c_str();
    }

  private:
    Status status_;
    std::string message_;
};

// A value, or the error that prevented it.
template <class T = void> class Result;

template <> class [[nodiscard]] Result<void> {
  public:
    Result() = default;
    Result(Error error) : error_(std::move(error)) {}

    // From a call of the C API that has just returned on this thread.
    Result(TouchupStatus status) {
        if (status != TOUCHUP_STATUS_OK) error_.emplace(static_cast<Status>(status), touchup_last_error());
    }

    explicit operator bool() const noexcept {
        return !error_;
    }
    Status status() const noexcept {
        return error_ ? error_->status() : Status::Ok;
    }

    // After a success, its status is Ok and its message is empty.
    Error error() const {
        return error_.value_or(Error(Status::Ok, ""));
    }

    // Throws the Error of a failure. Without exceptions, it prints the message and aborts.
    void value() const {
        if (!error_) return;
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
        throw *error_;
#else
        std::fprintf(stderr, "%s\n", error_->what());
        std::abort();
#endif
    }

  private:
    std::optional<Error> error_;
};

template <class T> class [[nodiscard]] Result {
  public:
    Result(const T &value) : value_(value) {}
    Result(T &&value) : value_(std::move(value)) {}
    Result(Error error) : outcome_(std::move(error)) {}

    explicit operator bool() const noexcept {
        return value_.has_value();
    }
    Status status() const noexcept {
        return outcome_.status();
    }
    Error error() const {
        return outcome_.error();
    }

    // These three, `*` and `->` treat a failure as Result<void>::value does. A temporary gives up its value, so
    // that no reference to it dangles.
    T &value() & {
        return outcome_.value(), *value_;
    }
    const T &value() const & {
        return outcome_.value(), *value_;
    }
    T value() && {
        return std::move(value());
    }

    T &operator*() & {
        return value();
    }
    const T &operator*() const & {
        return value();
    }
    T operator*() && {
        return std::move(value());
    }
    T *operator->() {
        return &value();
    }
    const T *operator->() const {
        return &value();
    }

    T value_or(T fallback) const & {
        return value_.value_or(std::move(fallback));
    }
    T value_or(T fallback) && {
        return std::move(value_).value_or(std::move(fallback));
    }

  private:
    Result<> outcome_;
    std::optional<T> value_;
};

} // namespace touchup
