#pragma once

#include "core/result.h"
#include "core/text.h"

#include <algorithm>
#include <deque>

namespace kinelens {

/// Things of one sort, found by their `name`. Fill it before other threads read it.
template <typename Entry>
class Registry {
public:
    Registry(QString sort, std::initializer_list<Entry> entries) : sort_(std::move(sort)), entries_(entries) {}

    void add(Entry entry) {
        if (find(entry.name)) fail(u"There is already a %1 named %2."_s.arg(sort_, inQuotes(entry.name)));
        entries_.push_back(std::move(entry));
    }

    const Entry* find(const QString& name) const {
        const auto found = std::ranges::find(entries_, name, &Entry::name);
        return found == entries_.end() ? nullptr : &*found;
    }

    const Entry& get(const QString& name) const {
        if (const Entry* entry = find(name)) return *entry;
        refuse(u"There is no %1 %2. Choose from: %3."_s.arg(sort_, inQuotes(name), names().join(u", ")));
    }

    QStringList names() const {
        QStringList all;
        for (const Entry& entry : entries_)
            all << entry.name;
        return all;
    }

    auto begin() const { return entries_.begin(); }
    auto end() const { return entries_.end(); }

private:
    QString sort_;
    std::deque<Entry> entries_;
};

} // namespace kinelens
