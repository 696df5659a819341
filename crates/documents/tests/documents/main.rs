//! Reading documents. The samples were written by python-docx, openpyxl and fpdf2; the PDF embeds five glyphs of
//! Droid Sans Fallback (Apache-2.0).
#![allow(clippy::unwrap_used)]

use std::io::{Cursor, Write};

use guanjia_documents::Document;

fn read(bytes: &[u8]) -> Option<Document> {
    guanjia_documents::read(bytes, usize::MAX)
}

const SAMPLES: [(&[u8], &str); 3] = [
    (include_bytes!("lease.docx"), "租約 A&B <一>\n項目\t金額\n租金\t18000\n"),
    (
        include_bytes!("bills.xlsx"),
        "[Sheet 帳單]\n日期\t項目\t金額\n2026-12-01\t\t1200.5\n[Sheet 遠]\n\t\t角落\n",
    ),
    (
        include_bytes!("notice.pdf"),
        "[Page 1]\n電費通知單\n[Page 2]\n[No text could be read on this page.]\n",
    ),
];

#[test]
fn word_excel_and_pdf_give_their_text() {
    for (bytes, expected) in SAMPLES {
        assert_eq!(read(bytes).unwrap().text, expected);
    }
}

#[test]
fn a_document_that_is_cut_short_is_not_read() {
    for (bytes, _) in SAMPLES {
        assert!(read(&bytes[..bytes.len() / 10]).is_none());
    }
}

#[test]
fn an_archive_that_expands_past_the_limit_is_not_read() {
    for (mebibytes, is_read) in [(1, true), (33, false)] {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        archive
            .start_file(
                "word/document.xml",
                zip::write::SimpleFileOptions::default().compression_level(Some(1)),
            )
            .unwrap();
        archive.write_all(&vec![b' '; mebibytes << 20]).unwrap();
        assert_eq!(read(archive.finish().unwrap().get_ref()).is_some(), is_read);
    }
}

#[test]
fn every_sections_header_is_read_and_no_text_is_read_twice() {
    let paragraph = |words: &str| format!("<w:p><w:r><w:t>{words}</w:t></w:r></w:p>");
    let body = format!(
        "<w:body><mc:Choice>{0}</mc:Choice><mc:Fallback>{0}</mc:Fallback><w:moveFrom>{1}</w:moveFrom><w:moveTo>{1}</w:moveTo></w:body>",
        paragraph("box"),
        paragraph("moved"),
    );
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in [("word/document.xml", body), ("word/header7.xml", paragraph("annex"))] {
        archive
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    }
    let bytes = archive.finish().unwrap().into_inner();
    assert_eq!(read(&bytes).unwrap().text, "box\nmoved\n[Header]\nannex\n");
}
