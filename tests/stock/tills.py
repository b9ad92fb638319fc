"""Invented exports in the layouts of real tills."""

import csv
import io


def ean(number):
    digits = f"952{number:09d}"
    return digits + str(-sum(int(digit) * (3 if at % 2 else 1) for at, digit in enumerate(digits)) % 10)


def rows_of(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def plain(*rows, header="Name,SKU,Barcode,Quantity,Price,Location"):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


KETTLE, MUG, TEAPOT = "036000291452", ean(2), ean(3)

_SHOPIFY = (
    "Handle,Title,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Option3 Name,Option3 Value,SKU,HS Code,COO"
)

SHOPIFY_CURRENT = f"""{_SHOPIFY},Location,Bin name,Incoming (not editable),Unavailable (not editable),\
Committed (not editable),Available (not editable),On hand (current),On hand (new)
kettle,"Kettle, steel",Title,Default Title,,,,,"",,PT,Quay Road,A1,0,0,1,0,1,
kettle,"Kettle, steel",Title,Default Title,,,,,"",,PT,Depot,,0,0,2,8,10,
mug,Mug,Colour,Red,,,,,1013,,,Quay Road,,0,0,0,-1,-1,
mug,Mug,Colour,Red,,,,,1013,,,Depot,,0,0,0,6,6,
mug,Mug,Colour,Blue,,,,,1013,,,Quay Road,,not stocked,not stocked,not stocked,not stocked,not stocked,
mug,Mug,Colour,Blue,,,,,1013,,,Depot,,0,0,0,4,4,
"""

SHOPIFY_OLDER = f"""{_SHOPIFY},Location,Incoming,Unavailable,Committed,Available,On hand
kettle,"Kettle, steel",Title,Default Title,,,,,"",,PT,Quay Road,0,0,1,0,1
kettle,"Kettle, steel",Title,Default Title,,,,,"",,PT,Depot,0,0,2,8,10
"""

SHOPIFY_WIDE = f"""{_SHOPIFY},Quay Road,Depot,Pop-up,Variant Packed Length
kettle,"Kettle, steel",Title,Default Title,,,,,"",,PT,0,8,not stocked,30
mug,Mug,Colour,Red,,,,,1013,,,-1,6,2,
"""

SHOPIFY_PRODUCTS = f"""Handle,Title,Body (HTML),Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant SKU,\
Variant Inventory Tracker,Variant Price,Variant Barcode,Image Src,Cost per item
kettle,"Kettle, steel","<p>Boils
water</p>",Title,Default Title,,,,shopify,39.90,'{KETTLE},a.jpg,21.37
kettle,,,,,,,,,,,b.jpg,
mug,Mug,,Colour,Red,,,'1013,shopify,7.50,'{MUG},,3.11
mug,,,,Blue,,,'1013,shopify,7.50,6.93217E+12,,3.11
"""

SQUARE = f"""Token,Item Name,Variation Name,SKU,Description,GTIN,Price,Default Unit Cost,\
Current Quantity Hill Store,New Quantity Hill Store,Stock Alert Enabled Hill Store,Stock Alert Count Hill Store,\
Tax - VAT (5%)
TOKENKETTLE,Steel kettle,Regular,K-1,"Loud, but ""quick\"\"",{KETTLE.lstrip("0")},31.00,17.77,12,,Y,2,Y
TOKENMUG,Mug,Red,M-1,,{MUG},6.00,2.22,9,,N,5,Y
TOKENSECRET,Grandmother's teapot,Regular,T-1,,{TEAPOT},Variable,55.55,,,,,N
"""

SQUARE_TWO_LOCATIONS = f"""Token,Item Name,Variation Name,Unit and Precision,SKU,GTIN,Price,\
Enabled Front,Current Quantity Front,New Quantity Front,Stock Alert Enabled Front,Stock Alert Count Front,Price Front,\
Enabled Back,Current Quantity Back,New Quantity Back,Stock Alert Enabled Back,Stock Alert Count Back,Price Back
TOKENKETTLE,Kettle,Regular,,K-1,{KETTLE},31.00,Y,1,,Y,3,,Y,12,,N,,29.00
TOKENTEA,Loose tea,Regular,Pound (.000),,,14.00,N,,,,,,Y,2.5,,,,
"""

WOOCOMMERCE = f"""\ufeffID,Type,SKU,"GTIN, UPC, EAN, or ISBN",Name,Published,In stock?,Stock,\
Low stock amount,Regular price,Parent
11,simple,K-1,{KETTLE},Kettle,1,1,5,2,"31,50",
12,variable,M,,Mug,1,1,20,,,
13,"variation, virtual",M-R,,Mug - Red,1,1,parent,,6,M
14,simple,,,Teapot,1,backorder,'-7,,12,
15,simple,,,Gift wrap,1,1,,,1,
"""

LIGHTSPEED_R = f"""System ID,UPC,EAN,Custom SKU,Manufact. SKU,Item,Qty.,Price,Default Cost
210000000001,{KETTLE},,K-1,,Kettle,4,€19.90,€9.00
210000000002,,{MUG},,,Mug,0,€5.00,€2.00
"""

LIGHTSPEED_X = """id,handle,sku,name,variant_option_one_name,variant_option_one_value,supply_price,retail_price,\
track_inventory,inventory_Main_Outlet,reorder_point_Main_Outlet,inventory_Old_Town,reorder_point_Old_Town
a1,mug,10001,Mug,Colour,Red,2,6.5,1,1,4,9,
a2,wrap,10002,Gift wrap,,,0,1,0,0,,0,
"""
