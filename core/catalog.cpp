#include "core/catalog.h"

#include "core/result.h"
#include "core/text.h"

namespace kinelens {

const StreamInfo* Clip::stream(const QString& kind) const {
    const auto found = std::ranges::find(streams, kind, &StreamInfo::kind);
    return found == streams.end() ? nullptr : &*found;
}

Catalog::Catalog(const QList<ActionClass>& classes, QList<Clip> clips) : clips_(std::move(clips)) {
    for (const ActionClass& entry : classes)
        addClass(entry);
    clipIndex_.reserve(clips_.size());
    for (qsizetype index = 0; index < clips_.size(); ++index)
        clipIndex_.insert(clips_.at(index).id, index);
}

const Clip& Catalog::clip(const QString& id) const {
    const qsizetype index = indexOf(id);
    if (index < 0) fail(u"The project has no clip %1."_s.arg(inQuotes(id)));
    return clips_.at(index);
}

QStringList Catalog::classNames() const {
    QStringList names;
    for (const ActionClass& entry : classes_)
        names << entry.name;
    return names;
}

QStringList Catalog::attributeNames() const {
    QStringList names;
    for (const Clip& clip : clips_)
        for (auto attribute = clip.attributes.begin(); attribute != clip.attributes.end(); ++attribute)
            if (!names.contains(attribute.key())) names << attribute.key();
    names.sort();
    return names;
}

void Catalog::addClass(const ActionClass& added) {
    if (classNames_.contains(added.id)) return;
    classes_ << added;
    classNames_.insert(added.id, added.name);
}

void Catalog::setLabel(const QString& clipId, const QString& classId) {
    if (const qsizetype index = indexOf(clipId); index >= 0) clips_[index].label = classId;
}

QVariant attributeValue(const QString& text) {
    constexpr qsizetype longestExactInJson = 15;
    const bool digits = !text.isEmpty() && text.size() <= longestExactInJson &&
                        std::ranges::all_of(text, [](QChar c) { return c >= u'0' && c <= u'9'; });
    return digits ? QVariant(text.toLongLong()) : QVariant(text);
}

} // namespace kinelens
