#pragma once

#include <QDomDocument>
#include <QXmlStreamWriter>

#include <functional>

namespace kinelens {

/// Errors give the line.
QDomDocument parseXml(const QByteArray& contents);

QList<QDomElement> childrenOf(const QDomElement& parent, const QString& name = {});

/// Writes a document whose nesting is that of the calls. Characters that XML cannot hold are left out.
class XmlWriter {
public:
    using Attributes = QList<std::pair<QString, QString>>;

    XmlWriter();

    void element(const QString& name, const Attributes& attributes = {}, const std::function<void()>& contents = {});
    void text(const QString& name, const QString& text, const Attributes& attributes = {});
    QByteArray finish();

private:
    QByteArray bytes_;
    QXmlStreamWriter writer_{&bytes_};
};

} // namespace kinelens
