// What the objects are built on, and the shapes of call that the C API repeats.

#pragma once

#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "result.hpp"

namespace touchup {

// Refers to an object without owning it, or is null. Once the object is gone, calls give Status::StaleHandle.
template <class Handle> class Ref {
  public:
    constexpr Ref() noexcept = default;
    constexpr explicit Ref(Handle handle) noexcept : handle_(handle) {}

    // For the C API.
    constexpr Handle handle() const noexcept {
        return handle_;
    }
    constexpr explicit operator bool() const noexcept {
        return handle_.id != 0;
    }

    friend constexpr bool operator==(const Ref &p, const Ref &q) noexcept {
        return p.handle_.id == q.handle_.id;
    }
    friend constexpr bool operator!=(const Ref &p, const Ref &q) noexcept {
        return !(p == q);
    }

  protected:
    Handle handle_{};
};

// Owns an object, or is null, as it is by default and after a move. `View` holds the calls that need no ownership.
template <class Handle, TouchupStatus (*destroy)(Handle), class View = Ref<Handle>> class Owner : public View {
  public:
    Owner() noexcept = default;
    // Takes over a handle of the C API.
    explicit Owner(Handle handle) noexcept : View(handle) {}
    Owner(Owner &&other) noexcept : View(other.release()) {}
    ~Owner() {
        reset();
    }

    Owner &operator=(Owner &&other) noexcept {
        reset(other.release());
        return *this;
    }

    // Gives up the handle, for the caller to destroy.
    [[nodiscard]] Handle release() noexcept {
        return std::exchange(this->handle_, Handle{});
    }

    void reset(Handle handle = {}) noexcept {
        const Handle old = std::exchange(this->handle_, handle);
        if (old.id != 0) destroy(old);
    }
};

namespace detail {

// An enum or a flag, as the C API takes it.
template <class T> constexpr std::uint32_t number(T value) noexcept {
    return static_cast<std::uint32_t>(value);
}

// Calls `function(arguments..., &out)`, and makes a T of the handle that it writes.
template <class T, class Function, class... Arguments> Result<T> create(Function function, Arguments... arguments) {
    decltype(std::declval<T>().handle()) out{};
    TOUCHUP_TRY(Result<>(function(arguments..., &out)));
    return T(out);
}

// Calls `function(arguments..., &out, sizeof out)`. A T that is not the C struct itself has a `from_c`.
template <class T, class Report = T, class Function, class... Arguments>
Result<T> report(Function function, Arguments... arguments) {
    Report out{};
    TOUCHUP_TRY(Result<>(function(arguments..., &out, sizeof out)));
    if constexpr (std::is_same_v<T, Report>) {
        return out;
    } else {
        return T::from_c(out);
    }
}

// Calls `function(arguments..., array, capacity, &count)` for the count and then for the values. Another thread may
// lengthen the list in between.
template <class Element, class T, class Function, class... Arguments>
Result<> list_into(std::vector<T> &values, Function function, Arguments... arguments) {
    static_assert(sizeof(T) == sizeof(Element));
    for (std::size_t count = 0;;) {
        TOUCHUP_TRY(Result<>(function(arguments..., nullptr, 0, &count)));
        values.resize(count);
        if (count == 0) return {};
        const TouchupStatus status = function(arguments..., reinterpret_cast<Element *>(values.data()), count, &count);
        values.resize(count);
        if (status != TOUCHUP_STATUS_BUFFER_TOO_SMALL) return status;
    }
}

template <class T, class Element = T, class Function, class... Arguments>
Result<std::vector<T>> list(Function function, Arguments... arguments) {
    std::vector<T> values;
    TOUCHUP_TRY(list_into<Element>(values, function, arguments...));
    return values;
}

// The same for C structs that are each converted by `convert`.
template <class Element, class Convert, class Function, class... Arguments>
auto list_as(Convert convert, Function function, Arguments... arguments)
    -> Result<std::vector<decltype(convert(Element{}))>> {
    std::vector<Element> listed;
    TOUCHUP_TRY(list_into<Element>(listed, function, arguments...));
    std::vector<decltype(convert(Element{}))> values;
    values.reserve(listed.size());
    for (const Element &element : listed) values.push_back(convert(element));
    return values;
}

// Names that each end with a NUL.
template <class Function, class Handle>
Result<std::vector<std::string>> list_strings(Function function, Handle handle) {
    std::vector<char> bytes;
    TOUCHUP_TRY(list_into<std::uint8_t>(bytes, function, handle));
    std::vector<std::string> names;
    for (std::size_t at = 0; at < bytes.size(); at += names.back().size() + 1) names.emplace_back(&bytes[at]);
    return names;
}

// The C API would take the string to end at the NUL.
inline Result<> check_no_nul(const std::string &text, const char *argument) {
    if (text.find('\0') == std::string::npos) return {};
    return Error(Status::InvalidArgument, std::string(argument) + " holds a NUL character");
}

} // namespace detail
} // namespace touchup
