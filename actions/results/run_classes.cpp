#include "actions/results/run_classes.h"

#include "core/store/label_store.h"
#include "importers/scores/text_columns.h"

#include <QFileInfo>

namespace kinelens {

ClassList ClassList::named(const QString& source, qsizetype count) {
    const Dataset* dataset = QFileInfo(source).isFile() ? nullptr : datasets().find(source);
    if (dataset == nullptr && !QFileInfo(source).isFile())
        refuse(u"The classes come from a file or a data set (%1), and %2 is neither."_s.arg(
            datasets().names().join(u", "), inQuotes(source)));
    const QStringList names = dataset != nullptr ? dataset->classNames.mid(0, count) : readClassList(source);
    if (names.size() != count)
        refuse(u"%1 has %2 (%3), and the model has %4."_s.arg(source, counted(names.size(), u"class"_s, u"classes"_s),
                                                              someOf(names, 3), QString::number(count)));
    return {names, dataset};
}

ClassList ClassList::numbered(qsizetype count) {
    ClassList list;
    while (list.names.size() < count)
        list.names << QString::number(list.names.size());
    return list;
}

QList<ActionClass> ClassList::store(const Project& project) const {
    for (const QString& name : dataset != nullptr ? dataset->classNames : QStringList())
        ensureClass(project, name, dataset->name);
    QList<ActionClass> classes;
    for (const QString& name : names)
        classes << ensureClass(project, name);
    return classes;
}

} // namespace kinelens
