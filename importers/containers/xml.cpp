#include "importers/containers/xml.h"

#include "core/result.h"
#include "core/text.h"

namespace kinelens {
namespace {

QString writable(QString text) {
    static const QRegularExpression controls(uR"([\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}])"_s);
    return text.remove(controls);
}

} // namespace

QDomDocument parseXml(const QByteArray& contents) {
    QDomDocument document;
    if (const auto parsed = document.setContent(contents); !parsed)
        fail(u"Line %1 is not valid XML: %2"_s.arg(QString::number(parsed.errorLine), parsed.errorMessage));
    return document;
}

QList<QDomElement> childrenOf(const QDomElement& parent, const QString& name) {
    QList<QDomElement> children;
    for (QDomElement child = parent.firstChildElement(name); !child.isNull(); child = child.nextSiblingElement(name))
        children << child;
    return children;
}

XmlWriter::XmlWriter() {
    writer_.setAutoFormatting(true);
    writer_.writeStartDocument();
}

void XmlWriter::element(const QString& name, const Attributes& attributes, const std::function<void()>& contents) {
    writer_.writeStartElement(name);
    for (const auto& [key, value] : attributes)
        writer_.writeAttribute(key, writable(value));
    if (contents) contents();
    writer_.writeEndElement();
}

void XmlWriter::text(const QString& name, const QString& text, const Attributes& attributes) {
    element(name, attributes, [&] { writer_.writeCharacters(writable(text)); });
}

QByteArray XmlWriter::finish() {
    writer_.writeEndDocument();
    return bytes_;
}

} // namespace kinelens
