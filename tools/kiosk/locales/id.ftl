# Model-written translation of en.ftl.

language-name = Bahasa Indonesia

## The customer's page and the QR card

customer-question = Bagaimana kunjungan Anda?
customer-stars = Penilaian Anda (opsional)
star-rating = { $count } dari 5 bintang
customer-clear-stars = Hapus penilaian
customer-limit = Maksimal { $max } karakter
customer-text = Ceritakan pengalaman Anda
customer-send = Kirim
customer-privacy = Hanya tim kami yang akan membacanya.
customer-language = Bahasa
customer-help = Minta bantuan staf
customer-done = Selesai
step-thanks = Terima kasih!
step-thanks-detail = Masukan Anda sudah kami terima.
step-sorry = Mohon maaf
step-sorry-detail = Terima kasih sudah memberi tahu kami. Kami akan membacanya dan berusaha lebih baik.
step-called = Pesan sudah dikirim ke staf
step-called-detail = Mohon tunggu sebentar di sini. Jika tidak ada yang datang, silakan hubungi staf kami.
step-uncalled = Kami tidak dapat menghubungi staf
step-uncalled-detail = Silakan temui staf kami secara langsung.
step-lost = Halaman tidak ditemukan
step-lost-detail = Alamatnya mungkin salah ketik.
problem-empty = Silakan tulis beberapa kata, atau pilih bintang.
problem-long = Lebih dari { $max } karakter. Mohon dipersingkat.
problem-busy = Belum tersimpan karena terlalu banyak kiriman. Silakan coba lagi.
problem-unsaved = Maaf, masukan Anda tidak dapat disimpan. Silakan coba lagi, atau beri tahu staf kami.
problem-offline = Maaf, belum terkirim. Silakan coba lagi, atau beri tahu staf kami.
problem-idle = Masih di sana? Sentuh layar atau tekan tombol, atau isian ini akan dihapus.
card-instruction = Pindai dengan kamera ponsel Anda untuk memberi tahu kami.
preview-warning = Ulasan dan peringatan dari sini benar-benar dikirim.
preview-back = Kembali ke halaman Anda

## Numbers and dates

number = { $value }
percent = { $value }%
fraction = { $count } dari { $total }
date = { $day } { $month } { $year }
day-and-month = { $day } { $month }
month-and-year = { $month } { $year }
date-and-time = { $date }, { $time }
month-name = { $month ->
    [1] Jan
    [2] Feb
    [3] Mar
    [4] Apr
    [5] Mei
    [6] Jun
    [7] Jul
    [8] Agu
    [9] Sep
    [10] Okt
    [11] Nov
   *[12] Des
}
review-count = { $count } ulasan
complaint-count = { $count } keluhan

## All of the owner's pages

kiosk-title = Kios masukan
sections = Bagian
section-reviews = Ulasan
section-trends = Tren
section-model = Model
section-data = Data
section-settings = Pengaturan
name = Nama
stars = Bintang
save = Simpan
apply = Terapkan
show = Tampilkan
preview = Pratinjau
cancel = Batal
dismiss = Tutup
add = Tambah
edit = Ubah
remove = Hapus
removed = Sudah dihapus.
option-none = Tidak ada
option-choose = Pilih salah satu
option-automatic = Otomatis
option-any = Semua
saved = Tersimpan.
failed-title = Tidak berhasil
back-to-reviews = Kembali ke ulasan
kiosk-unreachable = Tidak berhasil: kios tidak menjawab.
warning-unsaved = Sejak kios dimulai, ulasan gagal disimpan { $count } kali, dan pelanggan sudah diberi tahu. Apakah disk penuh?
warning-backup = Pencadangan hari ini gagal, dan akan dicoba lagi.
warning-purge = Ulasan yang dihapus atau kedaluwarsa mungkin masih ada di salinan.
warning-topics = Ulasan lama tidak dapat diberi topik.
warning-alert = Peringatan staf gagal { $count } kali, terakhir pada { $time }.
warning-alert-link = Uji di Pengaturan.

## Signing in

login-title = Halaman pemilik
login-reset = Lupa? Di komputer kios, perintah ini membuat yang baru tanpa menghapus ulasan:
setup-title = Siapkan kios Anda
setup-code-hint = Kode ini tampil saat “lexmote kiosk” dimulai.
setup-passphrase-hint = Minimal { $count } karakter. Sebaiknya beberapa kata.
login-passphrase = Frasa sandi
setup-code = Kode penyiapan
setup-passphrase = Pilih frasa sandi
setup-confirmation = Ulangi
setup-start = Mulai
sign-out = Keluar
sign-in = Masuk
signed-out-station = Peramban ini menampilkan halaman pelanggan, jadi Anda dikeluarkan. Untuk mencobanya tanpa keluar, buka dari Pengaturan.
signed-out-idle = Anda dikeluarkan karena lama tidak aktif.

## Reviews

category-complaints = Keluhan
category-unsure = Perlu dicek
category-neutral = Netral
category-positive = Positif
category-spam = Spam
category-burst = Beruntun
category-all = Semua
badge-complaints = Keluhan
badge-unsure = Perlu dicek
badge-neutral = Netral
badge-positive = Positif
badge-spam = Spam
badge-burst = Beruntun
source-kiosk = Kios ini
source-import = Lembar kerja
source-device = Perangkat
categories = Kategori
filters = Filter
filter-category = Kategori
filter-from = Dari
filter-to = Sampai
filter-source = Sumber
filter-station = Titik
filter-topic = Topik
filter-polarity = Isi tentang topik
filter-status = Status
status-open = Belum ditangani
status-resolved = Sudah ditangani
filter-phrase = Hanya dengan frasa ini
filter-clear = Bersihkan
search = Cari
search-label = Cari ulasan
search-all = Cari di semua ulasan
unsure-hint = Model ragu, tidak menemukan pendapat, atau tidak sejalan dengan bintangnya. Satu ketukan menggolongkannya dan mengajari model.
older-reviews = Ulasan lebih lama
empty-category = Tidak ada apa-apa.
week-title = 7 hari terakhir
week-before = tadinya { $value }
empty-kiosk = Belum ada ulasan.
empty-write = Tulis yang pertama
empty-import = Impor lembar kerja
empty-category-search = Tidak ada ulasan yang cocok di kategori ini.
empty-search = Tidak ada ulasan yang cocok.
bursts-notice = { $count } ulasan masuk lebih cepat daripada orang menulis.
bursts-hint = Ulasan seperti ini disimpan, tetapi baru dihitung setelah Anda setujui.
bursts-marked = Ditandai sebagai spam: { $count }.
bursts-released = Kini dihitung: { $count }.
bursts-release = Hitung semua
bursts-spam = Tandai semua sebagai spam
your-label = Label Anda
delete = Hapus
delete-confirm = Hapus selamanya
review-stars-only = Hanya bintang
review-title = Ulasan
review-imported = Diimpor { $time }
review-from-device = dari perangkat
review-prediction = Menurut model, { $label ->
    [negative] negatif
    [positive] positif
   *[neutral] netral
} ({ $probability })
review-no-prediction = { $reason ->
    [unfamiliar] Tidak ada model yang mengenal kata-kata ini
    [uncertain] Model kurang yakin
    [non-interpretive] Model tidak menemukan pendapat
   *[empty] Tidak ada kata
}
review-deleted = Ulasan sudah dihapus, juga dari cadangan.
review-deleted-caveat = Cadangan yang rusak mungkin masih memuatnya: lihat Data.
resolve = Tangani
resolve-edit = Ubah catatan
resolve-note = Tindakan yang diambil (opsional)
resolve-confirm = Tandai sudah ditangani
resolve-reopen = Buka lagi
resolved-on = Ditangani pada { $time }.
mention-complaint = Mengeluhkan
mention-praise = Memuji
mention-neutral = Hanya menyebut
mention-reset = Batalkan koreksi saya

## What to fix

fix-title = Yang perlu dibenahi
fix-period = Periode
fix-last-days = { $count } hari
fix-all-time = Semua
fix-dates = Dari { $first } sampai { $last }
fix-scope = Tanggal dan titik
fix-scope-dates = Tanggal lain
fix-phrase = “{ $phrase }” { $count } kali
fix-main-station = kebanyakan di { $station }
fix-change = { $change ->
    [rising] naik, tadinya { $count }
    [falling] turun, tadinya { $count }
   *[steady] tadinya { $count }
}
fix-days = dalam { $count } hari
fix-resolved = { $count } ditangani
fix-more = { $count } topik lagi
fix-praised = Dipuji:
fix-empty = Tidak ada topik yang dikeluhkan pada periode ini.
fix-backfill = Topik sedang diperbarui, jadi angkanya dapat berubah: { $progress } selesai.

## Topics. A message named topic-LABEL names a model's label.

topic-ambience = Kebisingan dan suasana
topic-cleanliness = Kebersihan
topic-facilities = Ruangan dan fasilitas
topic-food = Makanan dan minuman
topic-location = Lokasi
topic-price = Harga
topic-staff = Staf
topic-waiting = Waktu tunggu
topics-title = Topik
topics-built-in = Topik bawaan
topics-add-title = Tambah topik
topics-add-hint = Ulasan yang mirip dengan salah satu contoh Anda mendapat topik ini, termasuk yang lama.
topics-examples = Contoh frasa
topics-examples-hint = Satu per baris, dengan kata-kata pelanggan: “tempat parkir”, “susah parkir”.
topics-saved = Tersimpan. Ulasan lama diperbarui di latar belakang.
topics-remove-hint = Ulasannya tetap ada, tanpa topik ini.

## Stations

stations-title = Titik ulasan
stations-hint = Beri tiap tablet atau kode QR titiknya sendiri, agar terlihat di mana ulasan ditulis.
stations-new = Titik baru
stations-example = Resepsionis
stations-tablet = Di tablet, buka:
stations-rename = Ganti nama
stations-remove-hint = Ulasannya tetap memakai nama ini. Tablet dan kartu QR-nya tetap berfungsi, tanpa titik.
stations-removed-name = { $name } (dihapus)
stations-address = Alamat pada kartu QR
stations-address-hint = Kosongkan untuk memakai alamat jaringan komputer ini. Jika berubah, cetak ulang kartunya.
card-title = Kartu QR
card-hint = Ponsel harus dapat menjangkau alamat ini, biasanya lewat wifi Anda. Pindai kartunya sekali sebelum dipasang.
card-print = Cetak

## Trends

unit-day = Hari
unit-week = Minggu
unit-month = Bulan
trends-unit = Skala
trends-title = { $unit ->
    [week] Ulasan per minggu
    [month] Ulasan per bulan
   *[day] Ulasan per hari
}
trends-current = { $unit ->
    [week] Minggu ini
    [month] Bulan ini
   *[day] Hari ini
}
trends-empty = Tidak ada ulasan dari { $first } sampai { $last }.
trends-chart = Grafik dari tabel di bawah
trends-table = Sebagai tabel
trends-dates = Tanggal
trends-earlier = Sebelumnya
trends-later = Berikutnya
trends-go-to = Ke tanggal tertentu
trends-last-day = Hari terakhir yang ditampilkan
rising-title = Kata yang meningkat
rising-word = Kata
rising-before = Tadinya
rising-now = Kini
rising-then = Saat itu
rising-last-week = dalam 7 hari terakhir
rising-past-week = dalam 7 hari sampai { $date }
rising-hint = Porsi ulasan yang memuat tiap kata { $week }, dibandingkan 4 minggu sebelumnya.
rising-none = Tidak ada kata yang jelas lebih sering { $week } daripada 4 minggu sebelumnya.
rising-too-few = Perlu 10 ulasan tertulis { $week }, dan 10 dalam 4 minggu sebelumnya.
drift-title = Kata yang tidak dikenal bertambah.
drift-rate = Model tidak mengenal { $rate } tulisan minggu ini, naik dari { $earlier }:
drift-advice = Beri label beberapa ulasan itu, lalu latih ulang.

## Model

model-in-use = Sedang dipakai
model-undo = Urungkan: kembali ke model sebelumnya
model-device = Untuk perangkat
model-device-hint = Model yang sama berjalan di mikrokontroler:
model-built-in = Model bawaan, yang belum belajar dari ulasan Anda.
model-retrained = Model hasil latih ulang Anda, sejak { $time }.
model-custom = Model Anda sendiri, sejak { $time }.
model-undone = Model sebelumnya dipakai lagi.
model-topic-corrections = Anda mengoreksi topik { $count } ulasan.
model-given = Model ini diberikan ke kios sebagai { $file }.
model-learnt = Model ini belajar dari { $count } ulasan Anda.
model-keywords = Ulasan yang dikoreksi: { $reviews }. Kata yang dipelajari: { $words }.
model-other-languages = Bahasa lain:
model-download = Unduh model ({ $count } bita)
retrain = Latih ulang
retrain-adopted = Model baru lebih baik, dan kini dipakai.
retrain-rejected = Model tidak diubah.
retrain-hint = Model baru belajar dari ulasan tertulis yang berbintang atau berlabel. Model itu hanya dipakai jika jelas lebih baik dan keluhan yang terdeteksi tidak berkurang.
retrain-running = Sedang melatih… Pelanggan tetap dapat menulis.
retrain-refresh = Muat ulang
retrain-examples = Untuk dipelajari, ada { $complaints } keluhan dan { $others } ulasan lain; teks yang sama dihitung sekali.
retrain-examples-sampled = Untuk dipelajari, ada sedikitnya { $complaints } keluhan dan { $others } ulasan lain; teks yang sama dihitung sekali.
retrain-label-hint = Untuk memberi label, ketuk tombol di bawah ulasan.
retrain-needs = pelatihan ulang memerlukan { $missing }, dengan bintang atau label Anda
retrain-needs-both = pelatihan ulang memerlukan { $complaints } dan { $others }, dengan bintang atau label Anda
retrain-missing-complaints = { $count } keluhan lagi
retrain-missing-others = { $count } ulasan positif atau netral lagi
retrain-figures = Dengan tiap ulasan bergiliran disisihkan dari pelatihan, model ini benar pada { $correct } dari { $total } dan mendeteksi { $caught } dari { $complaints } keluhan; { $baseline } benar pada { $old_correct } dan mendeteksi { $old_caught }.
retrain-original-model = model asli
retrain-current-model = model yang dipakai
retrain-lower-recall = model baru mendeteksi lebih sedikit keluhan. { $figures }
retrain-not-better = model baru tidak jelas lebih baik. { $figures }
retrain-worse-lately = model baru lebih buruk pada ulasan terbaru Anda. { $figures }
retrain-unchanged = model yang dipakai sudah belajar dari ulasan ini
retrain-below-current = model baru mendeteksi lebih sedikit keluhan daripada model yang dipakai
retrain-no-keywords = koreksi topik Anda tidak memiliki kata baru yang sama; perlu dua koreksi dengan kata yang sama
retrain-conflict = model yang dipakai berubah selama pelatihan; latih lagi
retrain-failed = pelatihan gagal

## Export, backups and retention

export-title = Ekspor
export-download = Unduh semua ulasan sebagai CSV
backups-title = Cadangan
backups-none = Belum ada cadangan.
backups-create = Cadangkan sekarang
backups-latest = Terakhir dicadangkan pada { $time }.
backups-directory = Cadangan dibuat setiap hari, di
backups-created = Sudah dicadangkan.
restore-title = Pulihkan cadangan
restore-backup = Kembali ke
restore-hint = Ulasan yang lebih baru dikeluarkan dari kios, tetapi disimpan dulu dalam salinan yang dapat dipulihkan.
restore-settings = Kembalikan juga pengaturan, titik, topik, dan modelnya
restore-confirm = Pulihkan
restore-option = { $kind ->
    [Manual] { $time }, dibuat oleh Anda
    [BeforeRestore] { $time }, salinan sebelum pemulihan
    [BeforeMigration] { $time }, salinan sebelum pembaruan
   *[Daily] { $time }
}
restore-done = { $kind ->
    [BeforeRestore] Ulasan kembali seperti pada { $time }, ditambah yang ditulis pelanggan sejak itu.
   *[other] Ulasan kembali seperti pada { $time }.
}
restore-done-settings = Pengaturan, titik, topik, dan model juga mengikuti cadangan.
restore-done-no-settings = Pengaturan dan model tidak berubah.
restore-undo-hint = Untuk mengurungkannya, pulihkan salinan terbaru.
restore-stale = Pemulihan sudah dilakukan sejak halaman itu ditampilkan, jadi tidak ada lagi yang diubah. Untuk mengurungkannya, pulihkan salinan terbaru.
damaged-warning = Berkas { $name } rusak dan telah disisihkan. Berkas ini tidak dapat dipulihkan, dan mungkin masih memuat ulasan yang sudah dihapus di tempat lain.
damaged-deleted = Berkas yang rusak sudah dihapus.
damaged-delete = Hapus berkas yang rusak
retention-title = Masa simpan
retention-unlimited = Ulasan disimpan selamanya.
retention-days = Lama simpan dalam hari
retention-disable = Simpan selamanya
retention-limited = Ulasan dihapus setelah { $count } hari.
retention-question = Simpan ulasan selama { $count } hari?
retention-warning = { $count } ulasan dari sebelum { $time } akan dihapus sekarang, dan yang lain saat waktunya tiba. Ulasan juga hilang dari cadangan, jadi ini tidak dapat diurungkan.
retention-download = Untuk menyimpan salinan, unduh dahulu.
retention-confirm = Hapus { $count }, lalu lanjutkan
retention-saved = Ulasan disimpan selama { $count } hari. Dihapus sekarang: { $deleted }.

## Import

import-title = Impor
import-file = Lembar kerja, jawaban formulir, atau log dari perangkat
import-file-hint = CSV, Excel, atau ODS, boleh di-zip. Anda melihat pratinjau sebelum ada yang disimpan.
import-latest = Impor terbaru
import-row-count = Baris dalam berkas
import-sheet = Lembar
import-read-options = Huruf atau kolomnya salah?
import-reread = Baca ulang
import-columns = Kolom
import-text = Teks
import-text-hint = Beberapa kolom akan digabung.
import-other-columns = Kolom lain
import-refresh = Perbarui pratinjau
import-no-text = Tanpa teks
import-no-rows = Berkas ini tidak berisi baris.
import-nothing = Tidak ada yang dapat diimpor dengan kolom ini.
import-encoding = Pengodean
import-separator = Pemisah
import-header = Baris pertama
import-scale = Skala
import-date = Tanggal
import-order = Urutan tanggal
import-lookalike-policy = Baris seperti itu adalah
import-report-link = laporan
import-report-undo-link = laporan dan Urungkan
import-unfinished = Belum selesai.
import-unreadable = Berkas ini belum dapat dibaca.
import-unreadable-rows = Beberapa baris tidak dapat dibaca.
import-column = Kolom { $number }
import-no-values = Tanpa nilai
import-no-date = Tanpa tanggal
import-choose-order = Pilih urutan tanggal di atas.
import-choose-scale = Pilih skala di atas.
import-scale-option = Dari { $scale }
import-rescaled = Nilai dari { $scale } diubah menjadi bintang dari 5.
import-rows = Baris { $numbers }
import-lookalikes = { $count } baris mirip ulasan terdahulu, tetapi tidak ada jam untuk memastikannya.
import-confirm = Impor { $count } ulasan
import-undone = Impor sudah diurungkan.
import-undone-counts = Ulasan dihapus: { $removed }. Dikembalikan: { $reverted }.
import-ambiguous-date = { $value } bisa diawali tanggal atau bulan
import-ambiguous-scale = tidak ada nilai di atas 5, tetapi nama kolom menyebut { $scale }
import-advice-sheet = pilih lembar di bawah
import-advice-encoding = pilih pengodean di bawah
import-advice-separator = pilih pemisah di bawah
import-advice-header = tentukan di bawah apakah baris pertama berisi nama kolom
import-failure-advice = { $cause }; { $advice }
encoding-western = Eropa Barat
encoding-mac = Eropa Barat (Mac)
encoding-central = Eropa Tengah
encoding-baltic = Baltik
encoding-cyrillic = Sirilik
encoding-greek = Yunani
encoding-turkish = Turki
encoding-hebrew = Ibrani
encoding-arabic = Arab
encoding-thai = Thai
encoding-vietnamese = Vietnam
encoding-simplified-chinese = Tionghoa Sederhana
encoding-traditional-chinese = Tionghoa Tradisional
encoding-japanese = Jepang
encoding-korean = Korea
separator-comma = Koma
separator-semicolon = Titik koma
separator-tab = Tab
separator-bar = Garis tegak
separator-at = Tanda @
header-present = Berisi nama kolom
header-absent = Berisi ulasan
order-day = Tanggal dulu: 31/01
order-month = Bulan dulu: 01/31
lookalikes-automatic = Ditentukan oleh baris lain
lookalikes-skip = Ulasan yang sama
lookalikes-add = Ulasan yang berbeda
outcome-added = { $tense ->
    [future] Akan disimpan
   *[past] Tersimpan
}
outcome-updated = { $tense ->
    [future] Sudah ada, dan akan diperbarui dari kolom ini
   *[past] Sudah ada, dan diperbarui dari kolom ini
}
outcome-already-stored = Sudah ada
outcome-empty = Dilewati: tanpa teks dan bintang
outcome-deleted = Dilewati: sudah Anda hapus
outcome-expired = Dilewati: melewati masa simpan
outcome-too-long = Dilewati: lebih dari 32.767 karakter
outcome-unreadable = Dilewati: baris tidak dapat dibaca
ignored-date = Pada { $count } baris, tanggal tidak terbaca atau di masa depan, jadi sel itu dilewati.
ignored-stars = Pada { $count } baris, nilai tidak terbaca dengan skala ini, jadi sel itu dilewati.
ignored-label = Pada { $count } baris, labelnya bukan negative, neutral, atau positive, jadi sel itu dilewati.
summary-added = Ulasan baru: { $count }.
summary-updated = Diperbarui: { $count }.
summary-already-stored = Sudah ada: { $count }.
summary-skipped = Dilewati: { $count }.
report-title = Laporan impor
report-unfinished = Impor ini belum selesai. Jika terputus, impor lagi berkasnya untuk menambahkan sisanya, atau urungkan.
report-reviews = Lihat ulasan
report-undo-title = Ada yang salah?
report-undo-hint = Urungkan menghapus ulasan yang ditambahkan impor ini beserta labelnya, dan mengembalikan yang diperbarui. Setelah itu Anda dapat mengimpor berkasnya lagi.
report-undo = Urungkan impor ini
report-undo-blocked = Untuk mengurungkan impor ini, urungkan dahulu impor sesudahnya, di Data.

## Settings

settings-title = Kios Anda
settings-language = Bahasa pelanggan
settings-alert = Peringatan staf (opsional)
settings-alert-test = Kirim peringatan uji
settings-preview-title = Coba
settings-preview = Buka halaman pelanggan
settings-language-hint = Halaman pelanggan dimulai dalam bahasa ini.
settings-alert-hint = Alamat webhook, misalnya dari Slack, Discord, atau Home Assistant. Dengan ini, pelanggan yang kecewa ditawari bantuan.
settings-alert-answered = Alamat itu menjawab { $status }. Pastikan pesan uji sampai ke staf: beberapa layanan, seperti Home Assistant, menjawab begini untuk webhook apa pun.
settings-alert-unsaved = Alamat ini belum disimpan.
settings-owner-language = Bahasa halaman Anda
settings-owner-language-hint = Hanya berlaku di peramban ini.
settings-unusable-messages = Pesan berikut di { $file } diabaikan karena nama atau variabelnya tidak dikenal: { $ids }
settings-question = Pertanyaan Anda ({ $language })
settings-other-languages = Bahasa lain
settings-languages = Bahasa untuk pelanggan
settings-languages-hint = Masing-masing punya model sendiri dan tampil di pilihan bahasa.
settings-staff-title = Pesan untuk staf Anda
settings-summary = Ringkasan harian
settings-summary-hint = Angka dan topik hari sebelumnya, dikirim ke alamat yang sama.
settings-summary-off = Nonaktif
settings-summary-time = Pukul { $time }
settings-share-text = Izinkan teks ulasan keluar dari kios
settings-share-text-hint = Peringatan akan mengutip ulasan, dan ringkasan mengutip frasa tersering.

## The web hook

hook-test = Ini adalah uji peringatan staf dari kios masukan.
hook-help = Seorang pelanggan di kios masukan meminta bantuan.
hook-help-station = Seorang pelanggan di kios masukan ({ $station }) meminta bantuan.
hook-summary-day = Ringkasan { $date }.
hook-summary-days = Ringkasan { $first } sampai { $last }.
hook-summary-counts = Ulasan: { $reviews }. Keluhan: { $complaints }. Perlu dicek: { $unsure }.
hook-summary-stars = Rata-rata bintang: { $stars }.

## Errors

error-passphrases-differ = kedua frasa sandi berbeda
error-invalid-date = { $value } bukan tanggal seperti 2027-01-31
error-invalid-days = { $value } bukan jumlah hari dari 1 sampai 36.500
error-invalid-option = { $value } bukan salah satu pilihan
error-invalid-field = { $value } bukan pilihan untuk { $name }
error-no-days = masukkan jumlah hari
error-no-review = ulasan itu tidak ada; mungkin sudah dihapus
error-no-backup = tidak ada cadangan bernama { $name }
error-no-import = impor itu tidak ada; mungkin sudah diurungkan
error-no-file = pilih berkas
error-no-alert-url = ketik dahulu alamat peringatan staf
error-stale-undo = model itu sudah tidak dipakai
error-already-imported = berkas ini sudah diimpor; lihat Data
error-upload-failed = unggahan gagal: { $cause }
error-upload-expired = berkas yang diunggah sudah tidak ada; pilih lagi
error-file-too-large = berkas ini { $size } MiB, sedangkan batasnya { $max } MiB. Zip atau pecah menjadi berkas lebih kecil
error-too-many-rows = berkas paling banyak berisi { $rows } baris dan { $size } MiB teks; pecah berkasnya
error-open-question = tidak ada yang diimpor, karena { $question }
error-import-stopped = impor berhenti setelah { $count } ulasan ({ $cause }); impor lagi untuk menambahkan sisanya
error-later-imports = urungkan dahulu impor sesudahnya
error-damaged-backup = cadangan rusak; coba cadangan lain
error-no-damaged-file = tidak ada berkas rusak bernama { $name }
error-copy-remains = ulasan sudah dihapus, tetapi salinannya mungkin tersisa dan akan dicoba lagi: { $cause }
error-wrong-passphrase = frasa sandi salah
error-wrong-code = itu bukan kode yang ditampilkan “lexmote kiosk” saat terakhir dimulai
error-passphrase-length = frasa sandi memerlukan { $min } sampai { $max } karakter; coba empat kata
error-login-backoff = terlalu banyak percobaan; tunggu { $seconds } detik, lalu coba lagi
error-login-rate = terlalu banyak percobaan; tunggu satu menit, lalu coba lagi
error-search-characters = pencarian paling banyak { $max } karakter
error-search-words = pencarian paling banyak { $max } kata
error-search-empty = pencarian memerlukan kata, angka, atau emoji
error-reversed-dates = tanggal awal melewati tanggal akhir
error-alert-url = alamat peringatan staf harus berupa URL yang diawali https:// atau http://
error-alert-status = alamat peringatan staf menjawab { $status }
error-alert-unreachable = alamat peringatan staf tidak menjawab: { $cause }
error-alert-rate = lebih dari { $max } peringatan diminta dalam satu menit
error-summary-needs-url = ringkasan harian memerlukan alamat peringatan staf
error-too-long = { $field } berisi { $length } karakter; maksimalnya { $max }
field-name = nama
field-question = pertanyaan
field-note = catatan
field-example = contoh frasa
error-no-topic = topik itu tidak ada
error-built-in-topic = hanya topik Anda sendiri yang dapat diubah
error-topic-count = Anda dapat menambah paling banyak { $max } topik
error-topic-unnamed = topik memerlukan nama
error-topic-separator = nama topik tidak boleh memuat { $separator }
error-topic-exists = sudah ada topik bernama { $name }
error-example-count = topik memerlukan 1 sampai { $max } contoh frasa, bukan { $count }
error-example-vague = { $value } tidak memuat kata yang khas
error-no-station = titik itu tidak ada
error-station-count = kios paling banyak memiliki { $max } titik
error-station-unnamed = titik memerlukan nama
error-station-exists = sudah ada titik bernama { $name }
error-loopback-only = ponsel tidak dapat menjangkau kios ini, jadi belum ada kartu QR. Mulai dengan --listen 0.0.0.0:8080
error-invalid-address = { $value } bukan alamat seperti http://192.168.1.20:8080
error-unknown-host = kios tidak menjawab untuk nama { $host }. Mulai dengan --host { $host }
error-unreachable-address = ponsel tidak dapat menjangkau kios ini di { $host }; pilih alamat lain untuk kartu QR
