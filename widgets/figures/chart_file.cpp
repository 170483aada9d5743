#include "widgets/figures/chart_file.h"

#include "core/files.h"
#include "core/result.h"
#include "core/text.h"

#include <QBuffer>
#include <QFileDialog>
#include <QMessageBox>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace kinelens {

QByteArray chartAs(const ChartWidget& chart, const QString& format) {
    const auto paintOn = [&](QPaintDevice& device) {
        QPainter painter(&device);
        painter.setFont(chart.font());
        painter.fillRect(chart.rect(), chart.palette().color(QPalette::Base));
        chart.paint(painter);
    };
    QBuffer file;
    file.open(QIODevice::WriteOnly);
    if (format == u"svg") {
        QSvgGenerator svg(QSvgGenerator::SvgVersion::Svg11); // which can clip
        svg.setOutputDevice(&file);
        svg.setResolution(chart.logicalDpiX());
        svg.setSize(chart.size());
        svg.setViewBox(chart.rect());
        paintOn(svg);
        // Qt's own name for the usual font means nothing to other programs.
        file.buffer().replace(
            uR"(font-family="%1")"_s.arg(chart.font().family()).toUtf8(),
            uR"(font-family="%1, sans-serif")"_s.arg(chart.fontInfo().family().toHtmlEscaped()).toUtf8());
    } else if (format == u"pdf") {
        QPdfWriter pdf(&file);
        pdf.setResolution(chart.logicalDpiX());
        pdf.setPageSize(
            QPageSize(QSizeF(chart.size()) / chart.logicalDpiX(), QPageSize::Inch, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({});
        paintOn(pdf);
    } else if (format == u"png") {
        QImage image(3 * chart.size(), QImage::Format_RGB32);
        image.setDevicePixelRatio(3);
        paintOn(image);
        image.save(&file, "PNG");
    } else {
        refuse(u"A chart goes into an .svg, .pdf or .png file."_s);
    }
    return file.data();
}

void saveChart(const ChartWidget& chart, const QString& path) {
    writeFile(path, chartAs(chart, QFileInfo(path).suffix().toLower()));
}

void askToSave(QWidget* parent, const QString& name, const QString& filters,
               const std::function<void(const QString&)>& save) {
    auto* dialog = new QFileDialog(parent, u"Save"_s, name, filters);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    const auto follow = [dialog](const QString& filter) {
        dialog->setDefaultSuffix(filter.section(u'.', -1).chopped(1));
    };
    follow(dialog->nameFilters().first());
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, follow);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, [=](const QString& path) {
        const Result<void> saved = attempt([&] { save(path); });
        if (saved) return;
        auto* box =
            new QMessageBox(QMessageBox::Warning, u"Kinelens"_s, saved.error().message, QMessageBox::Ok, parent);
        box->setTextFormat(Qt::PlainText);
        box->setAttribute(Qt::WA_DeleteOnClose);
        box->open();
    });
    dialog->open();
}

void askToSave(ChartWidget& chart) {
    askToSave(&chart, u"chart"_s, u"SVG (*.svg);;PDF (*.pdf);;PNG (*.png)"_s,
              [&chart](const QString& path) { saveChart(chart, path); });
}

} // namespace kinelens
