; For 256 fibers. damage.txt takes away one thing at a time.
  shps #main
  getone #main
  mov.u32u32 r49.x, 7
  mova1 a1.x, 48
  (ss)(rpt5)nop ; a1
  stc.u32 c[40], r49.x, 1
  ldc.4.k.imm.base0 c[a1.x], 4, 1
  (sy)(ss)shpe
main:
  (jp)(nop3) shl.b r1.x, r0.x, 2
  (nop1) add.u r1.y, r1.x, c10.x
  mad.f32 r1.z, r0.x, r0.x, r1.y
  stl.u32 l[r1.x], r0.x, 1
  fence.r.w
  (ss)nop ; the fence
  (sy)bar.g
  (sy)(ss)nop ; the barrier
  ldl.u32 r2.x, l[r1.x], 1
  (ss)rcp r2.y, r2.x
  (ss)mov.u32u32 r2.x, c504.x
  isam.v.base0 (u32)(xy)r3.x, r0.x, s#0, t#0
  (sy)(rpt2)add.u r4.x, (r)r3.x, 1
  (nop3) add.u r5.x, r0.x, 1
  (rpt2)nop ; the width
  cov.u16u32 r5.y, hr10.x
  add.u r49.y, r48.x, 1
  add.u r49.z, r49.y, c0.z
  (ss)cov.u16u32 r50.x, hr51.x
  (ss)add.u r5.z, r50.x, r0.x
  mov.u32u32 r50.y, r0.x
  (ss)mov.u32u32 r0.z, 0
  (nop3) cmps.u.lt p0.x, r0.x, 10
  (rpt2)nop ; the predicate
  br !p0.x, #else
  ldib.b.untyped.1d.u32.1.imm.base0 r6.x, r0.x, 0
  mov.u32u32 r6.y, 1
  jump #join
else:
  (jp)add.u r6.x, r6.y, 2
join:
  (sy)(jp)predt
  mov.u32u32 r6.z, 1
  predf
  (rpt4)nop ; the switch
  mov.u32u32 r6.z, 2
  prede
  (rpt6)nop ; the end of predication
  stp.u32 p[r0.y+504], r6.x, 2
  (ss)mov.u32u32 r6.x, c0.x
  mov.u32u32 r6.y, c0.y
  mova a0.x, 3
  (rpt5)nop ; a0
  mov.u32u32 r7.y, c<a0.x + 60>
  mov.u32u32 r<a0.x + 28>, 5
  ldg.u32 r7.x, g[r6.x+4092], 1
again:
  (nop3) add.u r0.z, r0.z, 1
  (nop3) cmps.u.lt p0.y, r0.z, r0.x
  (rpt2)nop
  br p0.y, #again
  (jp)end
