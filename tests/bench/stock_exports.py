"""Invented till exports of any size."""

import random

WORDS = "steel oak brass zinc white black matt heavy mini long café outdoor folding safety square round"
NOUNS = "hammer hinge bracket drill ladder brush roller padlock chisel bucket washer bolt sealant hose spanner lamp"
SHOPIFY = (
    "Handle,Title,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Option3 Name,Option3 Value,SKU,HS Code,COO,"
    "Location,Bin name,Incoming (not editable),Unavailable (not editable),Committed (not editable),"
    "Available (not editable),On hand (current),On hand (new)"
)
SQUARE = (
    "Token,Item Name,Variation Name,SKU,Description,Categories,Reporting Category,SEO Title,SEO Description,Permalink,"
    "GTIN,Square Online Item Visibility,Item Type,Weight (lb),Shipping Enabled,Delivery Enabled,Pickup Enabled,Price,"
    "Online Sale Price,Archived,Sellable,Stockable,Current Quantity Main,New Quantity Main,Stock Alert Enabled Main,"
    "Stock Alert Count Main"
)
WOOCOMMERCE = (
    'ID,Type,SKU,"GTIN, UPC, EAN, or ISBN",Name,Published,Is featured?,Visibility in catalog,Short description,'
    "Description,Date sale price starts,Date sale price ends,Tax status,Tax class,In stock?,Stock,Low stock amount,"
    "Backorders allowed?,Sold individually?,Weight (kg),Length (cm),Width (cm),Height (cm),Allow customer reviews?,"
    "Purchase note,Sale price,Regular price,Categories,Tags,Shipping class,Images,Download limit,Download expiry days,"
    "Parent,Grouped products,Upsells,Cross-sells,External URL,Button text,Position"
)
LIGHTSPEED = (
    "System ID,UPC,EAN,Custom SKU,Manufact. SKU,Item,Qty.,Price,Tax,Brand,Publish to eCom,Season,Department,MSRP,"
    "Tax Class,Default Cost,Vendor,Category"
)


def barcode(number):
    digits = f"952{number:09d}"
    return digits + str(-sum(int(digit) * (3 if at % 2 else 1) for at, digit in enumerate(digits)) % 10)


def numbered_items(many, pick):
    for number in range(many):
        name = f"{' '.join(pick.sample(WORDS.split(), 2))} {pick.choice(NOUNS.split())} {number % 997} mm"
        yield number, name.capitalize(), f"{pick.randrange(1, 200)}.{pick.choice(['00', '25', '50', '95', '99'])}"


def plain(rows, seed=1):
    pick, lines = random.Random(seed), ["Name,SKU,Barcode,Quantity,Price,Location"]
    for number, name, price in numbered_items(rows // 4, random.Random(1)):
        for place in ("Main Street", "Depot", "Harbour", "Airport"):
            lines.append(f"{name},S-{number},{barcode(number)},{pick.randrange(-1, 90)},{price},{place}")
    return "\n".join(lines).encode()


def shopify(rows, seed=1):
    pick, lines = random.Random(seed), [SHOPIFY]
    for number, name, _ in numbered_items(rows // 2, random.Random(1)):
        for place in ("Main Street", "Depot"):
            count, handle = pick.randrange(-1, 90), f"{name.lower().replace(' ', '-')}-{number}"
            described = f"{handle},{name},Size,{'SML'[number % 3]},,,,,S-{number},,PT"
            lines.append(f"{described},{place},,0,0,1,{count},{count + 1},")
    return "\n".join(lines).encode()


def square(rows, seed=1):
    pick, lines = random.Random(seed), [SQUARE]
    for number, name, price in numbered_items(rows, random.Random(1)):
        described = (
            f'T{number:023d},{name},Regular,S-{number},"Sturdy, and made to last",Tools,Tools,,,,{barcode(number)}'
        )
        lines.append(f"{described},visible,Physical,,N,N,Y,{price},,N,Y,Y,{pick.randrange(-1, 90)},,Y,3")
    return "\n".join(lines).encode()


def woocommerce(rows, seed=1):
    pick, lines = random.Random(seed), [WOOCOMMERCE]
    for number, name, price in numbered_items(rows, random.Random(1)):
        described = f'{number + 10},simple,S-{number},{barcode(number)},"{name}",1,0,visible,"Sturdy, and made to last"'
        lines.append(f"{described},,,,taxable,,1,{pick.randrange(-1, 90)},3,0,0,0.4,,,,1,,,{price},Tools,,,,,,,,,,,,0")
    return "\n".join(lines).encode("utf-8-sig")


def lightspeed(rows, seed=1):
    pick, lines = random.Random(seed), [LIGHTSPEED]
    for number, name, price in numbered_items(rows, random.Random(1)):
        described = f"{210000000001 + number},,{barcode(number)},S-{number},,{name}"
        lines.append(f"{described},{pick.randrange(-1, 90)},€{price},Yes,Acme,No,,,€{price},Item,€1.00,Acme,Tools")
    return "\r\n".join(lines).encode()


def branches(rows, seed=1):
    """As a German spreadsheet saves it: three locations, one after another, each with most of the items."""
    pick, lines = random.Random(seed), ["Bestand", "", "Name;SKU;Barcode;Quantity;Price;Location"]
    items = list(numbered_items(rows * 2 // 5, random.Random(1)))
    for place in ("Hauptstraße", "Lager", "Hafen"):
        for number, name, price in sorted(random.Random(place).sample(items, rows // 3)):
            figures = f"{pick.randrange(-1, 90)};{price.replace('.', ',')}"
            lines.append(f"{name};S-{number};{barcode(number)};{figures};{place}")
    return "\r\n".join(lines).encode("cp1252")


def shortages(many, shops, seed):
    """The first shop is short of every item, and each other shop has some of about half of them."""
    pick, lines = random.Random(seed), ["Name,Barcode,Quantity,Price (EUR),Location,Reorder point"]
    for number, name, price in numbered_items(many, pick):
        lines.append(f"{name},{barcode(number)},0,{price},Shop 0,{pick.randrange(1, 13)}")
        for shop in range(1, shops + 1):
            if pick.random() < 0.5:
                asked = float(price) / 10 * pick.uniform(0.85, 1.15)
                lines.append(f"{name},{barcode(number)},{pick.randrange(1, 16)},{asked:.2f},Shop {shop},")
    return "\n".join(lines).encode()
